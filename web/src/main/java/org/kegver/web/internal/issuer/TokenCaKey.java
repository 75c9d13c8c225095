package org.kegver.web.internal.issuer;

import java.io.OutputStream;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.operator.ContentSigner;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.sibling.base.Bytes;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.pkcs11.Pkcs11Settings;
import org.kegver.web.internal.pkcs11.TokenException;
import org.kegver.web.internal.pkcs11.TokenKey;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A CA key in an HSM, which may go away and come back while the service runs. */
final class TokenCaKey implements CaKey {
  private static final Logger LOG = LoggerFactory.getLogger(TokenCaKey.class);

  /** This is no DER, so its signature can pass for no certificate or CRL. */
  private static final Bytes TRIAL = Bytes.utf8("KEGVER checks its CA's key.");

  private final TokenKey key;
  private final List<X509Certificate> chain;
  private volatile boolean working;
  private @Nullable String loggedFailure;

  TokenCaKey(Pkcs11Settings settings, DataFolder folder, List<X509Certificate> chain) {
    this.key = new TokenKey(settings, folder);
    this.chain = chain;
  }

  /** Refuses a wrong PIN or key. A token that is away is only logged, and the service starts. */
  void requireNoMistake() {
    try {
      signTrial();
    } catch (TokenException e) {
      failed(e);
    }
  }

  /** Whether the token's last answer showed that it has this CA's key. */
  boolean isWorking() {
    return working;
  }

  @Override
  public List<X509Certificate> chain() {
    return chain;
  }

  @Override
  public Duration longestWait() {
    return TokenKey.PATIENCE;
  }

  @Override
  public ContentSigner signer() {
    ContentSigner token = key.signer(chain.get(0).getPublicKey());
    return new ContentSigner() {
      @Override
      public AlgorithmIdentifier getAlgorithmIdentifier() {
        return token.getAlgorithmIdentifier();
      }

      @Override
      public OutputStream getOutputStream() {
        return token.getOutputStream();
      }

      @Override
      public byte[] getSignature() {
        try {
          byte[] signature = token.getSignature();
          succeeded();
          return signature;
        } catch (TokenException | InputException e) {
          failed(e);
          throw new UnavailableException();
        }
      }
    };
  }

  /** Looks the key up. Only after a failure does it sign, as the key may have been replaced. */
  @Override
  public boolean isAvailable() {
    try {
      if (!working || !key.exists()) {
        signTrial();
      }
      return true;
    } catch (TokenException | InputException e) {
      failed(e);
      return false;
    }
  }

  @Override
  public void close() {
    key.close();
  }

  private void signTrial() {
    key.sign(chain.get(0).getPublicKey(), TRIAL.toArray());
    succeeded();
  }

  private synchronized void succeeded() {
    working = true;
    if (loggedFailure != null) {
      loggedFailure = null;
      LOG.info("the token signs again");
    }
  }

  /** Anyone can have the token asked, so each reason is logged once. */
  private synchronized void failed(RuntimeException e) {
    working = false;
    if (!Objects.equals(loggedFailure, e.getMessage())) {
      loggedFailure = e.getMessage();
      LOG.atError().addKeyValue("reason", e.getMessage()).log("the token cannot sign");
    }
  }
}
