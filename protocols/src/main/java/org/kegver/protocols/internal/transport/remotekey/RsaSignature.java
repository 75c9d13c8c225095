package org.kegver.protocols.internal.transport.remotekey;

import java.security.AlgorithmParameters;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.InvalidParameterException;
import java.security.MessageDigest;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.SignatureException;
import java.security.SignatureSpi;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;

/** Signs with an {@link OpaqueKey}. Verifying is left to the platform's providers. */
final class RsaSignature extends SignatureSpi {
  private final boolean takesParameters;
  private @Nullable SignatureScheme scheme;
  private @Nullable PrivateOperation key;
  private @Nullable MessageDigest digest;

  /** With no scheme it is RSASSA-PSS, whose parameters must be set. */
  RsaSignature(@Nullable SignatureScheme scheme) {
    this.scheme = scheme;
    this.takesParameters = scheme == null || scheme.isPss();
  }

  @Override
  protected void engineInitSign(PrivateKey privateKey) throws InvalidKeyException {
    key = OpaqueKey.operationOf(privateKey);
    digest = null;
  }

  @Override
  protected void engineUpdate(byte next) throws SignatureException {
    digest().update(next);
  }

  @Override
  protected void engineUpdate(byte[] input, int offset, int length) throws SignatureException {
    digest().update(input, offset, length);
  }

  @Override
  protected byte[] engineSign() throws SignatureException {
    Bytes hashed = Bytes.of(digest().digest());
    digest = null;
    SecureRandom random = Objects.requireNonNullElseGet(appRandom, SecureRandom::new);
    try {
      return scheme().sign(Objects.requireNonNull(key), hashed, random).toArray();
    } catch (PeerException | CheatingException | InputException e) {
      throw new SignatureException(e.getMessage(), e);
    }
  }

  @Override
  protected void engineSetParameter(@Nullable AlgorithmParameterSpec parameters)
      throws InvalidAlgorithmParameterException {
    if (parameters == null) {
      return;
    }
    if (!takesParameters || !(parameters instanceof PSSParameterSpec pss)) {
      throw new InvalidAlgorithmParameterException("only PSS has parameters: a PSSParameterSpec");
    }
    if (digest != null) {
      throw new InvalidAlgorithmParameterException("parameters cannot change within a message");
    }
    Optional<PaddingHash> hash =
        PaddingHash.named(pss.getDigestAlgorithm()).filter(PaddingHash::signs);
    Optional<PaddingHash> mask = PaddingHash.ofMask(pss.getMGFAlgorithm(), pss.getMGFParameters());
    if (hash.isEmpty()
        || mask.isEmpty()
        || pss.getTrailerField() != PSSParameterSpec.TRAILER_FIELD_BC) {
      throw new InvalidAlgorithmParameterException(
          "PSS takes SHA-256, SHA-384 or SHA-512, MGF1, and the trailer field 1");
    }
    scheme = new SignatureScheme(hash.orElseThrow(), mask, pss.getSaltLength());
  }

  @Override
  @SuppressWarnings("deprecation")
  protected void engineSetParameter(String name, Object value) {
    throw new InvalidParameterException("parameters have no names");
  }

  @Override
  protected @Nullable AlgorithmParameters engineGetParameters() {
    if (scheme == null || !scheme.isPss()) {
      return null;
    }
    return RsaServices.parameters(
        "RSASSA-PSS",
        new PSSParameterSpec(
            scheme.hash().standardName(),
            "MGF1",
            new MGF1ParameterSpec(scheme.maskHash().orElseThrow().standardName()),
            scheme.saltLength(),
            PSSParameterSpec.TRAILER_FIELD_BC));
  }

  @Override
  @SuppressWarnings("deprecation")
  protected Object engineGetParameter(String name) {
    throw new InvalidParameterException("parameters have no names");
  }

  @Override
  protected void engineInitVerify(PublicKey publicKey) throws InvalidKeyException {
    throw new InvalidKeyException("this provider only signs; verify without naming a provider");
  }

  @Override
  protected boolean engineVerify(byte[] signature) throws SignatureException {
    throw new SignatureException("this provider only signs");
  }

  private SignatureScheme scheme() throws SignatureException {
    if (scheme == null) {
      throw new SignatureException("RSASSA-PSS needs its parameters before the message");
    }
    return scheme;
  }

  private MessageDigest digest() throws SignatureException {
    if (digest == null) {
      digest = scheme().hash().digest();
    }
    return digest;
  }
}
