package org.kegver.cli.internal.remote;

import java.net.Socket;
import java.nio.file.Path;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.CertifiedKey;
import org.kegver.sibling.pkix.PrivateKeys;

/** A client's own key and certificate: read from files, and shown in TLS. */
public final class ClientKeys extends X509ExtendedKeyManager {
  private static final String ALIAS = "client";

  private final PrivateKey key;
  private final List<X509Certificate> chain;

  ClientKeys(CertifiedKey own) {
    this.key = own.key();
    try {
      this.chain = CertifiedKey.x509(own.chain());
    } catch (FormatException e) {
      throw new InputException(e.getMessage());
    }
  }

  /** A server would only hang up on an expired certificate, so that is told here. */
  public static Credential.ClientCertificate credential(
      Shell shell, Path certificateFile, Path keyFile, Supplier<char[]> password) {
    List<Certificate> certificates = certificates(shell, certificateFile);
    CertifiedKey own;
    try {
      own = CertifiedKey.of(privateKey(shell, keyFile, password), certificates);
    } catch (FormatException e) {
      throw new InputException(certificateFile + " and " + keyFile + ": " + e.getMessage());
    }
    Instant end = own.certificate().notAfter();
    if (shell.clock().instant().isAfter(end)) {
      throw new InputException(
          certificateFile + " expired at " + end + "; run `kegver enroll` with a new code");
    }
    return new Credential.ClientCertificate(own);
  }

  public static List<Certificate> certificates(Shell shell, Path file) {
    return shell.read(file, ServerTrust::certificates);
  }

  public static PrivateKey privateKey(Shell shell, Path file, Supplier<char[]> password) {
    return shell.read(file, content -> PrivateKeys.read(content, password));
  }

  /** Java's own manager would withhold a certificate whose CA the server does not list. */
  @Override
  public @Nullable String chooseEngineClientAlias(
      String[] keyTypes, Principal[] issuers, SSLEngine engine) {
    return Arrays.asList(keyTypes).contains(key.getAlgorithm()) ? ALIAS : null;
  }

  @Override
  public X509Certificate[] getCertificateChain(String alias) {
    return chain.toArray(X509Certificate[]::new);
  }

  @Override
  public PrivateKey getPrivateKey(String alias) {
    return key;
  }

  @Override
  public String[] getClientAliases(String keyType, Principal[] issuers) {
    return new String[] {ALIAS};
  }

  @Override
  public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
    return null;
  }

  @Override
  public String[] getServerAliases(String keyType, Principal[] issuers) {
    return new String[0];
  }

  @Override
  public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
    return null;
  }
}
