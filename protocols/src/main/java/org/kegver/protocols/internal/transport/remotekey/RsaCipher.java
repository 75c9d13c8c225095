package org.kegver.protocols.internal.transport.remotekey;

import java.io.ByteArrayOutputStream;
import java.security.AlgorithmParameters;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.Key;
import java.security.NoSuchAlgorithmException;
import java.security.ProviderException;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.InvalidParameterSpecException;
import java.security.spec.MGF1ParameterSpec;
import java.util.Objects;
import java.util.Optional;
import javax.crypto.BadPaddingException;
import javax.crypto.Cipher;
import javax.crypto.CipherSpi;
import javax.crypto.NoSuchPaddingException;
import javax.crypto.ShortBufferException;
import javax.crypto.spec.OAEPParameterSpec;
import javax.crypto.spec.PSource;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;

/** Decrypts OAEP with an {@link OpaqueKey}. Encrypting is left to the platform's providers. */
final class RsaCipher extends CipherSpi {
  private final Oaep named;
  private final ByteArrayOutputStream ciphertext = new ByteArrayOutputStream();
  private Oaep oaep;
  private @Nullable PrivateOperation key;

  /** Without parameters MGF1 takes SHA-1 whatever the hash, as it does in the JDK's own cipher. */
  RsaCipher(PaddingHash hash) {
    named = new Oaep(hash, PaddingHash.SHA1, Bytes.EMPTY);
    oaep = named;
  }

  @Override
  protected void engineInit(int mode, Key privateKey, @Nullable SecureRandom random)
      throws InvalidKeyException {
    if (mode != Cipher.DECRYPT_MODE && mode != Cipher.UNWRAP_MODE) {
      throw new InvalidKeyException("this provider only decrypts");
    }
    key = OpaqueKey.operationOf(privateKey);
    oaep = named;
    ciphertext.reset();
  }

  @Override
  protected void engineInit(
      int mode,
      Key privateKey,
      @Nullable AlgorithmParameterSpec parameters,
      @Nullable SecureRandom random)
      throws InvalidKeyException, InvalidAlgorithmParameterException {
    engineInit(mode, privateKey, random);
    if (parameters != null) {
      oaep = read(parameters);
    }
  }

  @Override
  protected void engineInit(
      int mode,
      Key privateKey,
      @Nullable AlgorithmParameters parameters,
      @Nullable SecureRandom random)
      throws InvalidKeyException, InvalidAlgorithmParameterException {
    try {
      OAEPParameterSpec spec =
          parameters == null ? null : parameters.getParameterSpec(OAEPParameterSpec.class);
      engineInit(mode, privateKey, spec, random);
    } catch (InvalidParameterSpecException e) {
      throw new InvalidAlgorithmParameterException("these are not parameters of OAEP", e);
    }
  }

  @Override
  protected byte[] engineUpdate(byte[] input, int offset, int length) {
    // Keep at most one byte more than a ciphertext, which is enough to refuse a long one.
    ciphertext.write(input, offset, Math.min(length, key().length() + 1 - ciphertext.size()));
    return new byte[0];
  }

  @Override
  protected int engineUpdate(byte[] input, int offset, int length, byte[] output, int at) {
    return engineUpdate(input, offset, length).length;
  }

  @Override
  protected byte[] engineDoFinal(byte @Nullable [] input, int offset, int length)
      throws BadPaddingException {
    if (input != null) {
      engineUpdate(input, offset, length);
    }
    Bytes whole = Bytes.of(ciphertext.toByteArray());
    ciphertext.reset();
    try {
      return oaep.decrypt(key(), whole)
          .orElseThrow(() -> new BadPaddingException(Oaep.BAD_CIPHERTEXT))
          .toArray();
    } catch (PeerException | CheatingException e) {
      throw new ProviderException(e.getMessage(), e);
    }
  }

  @Override
  protected int engineDoFinal(
      byte @Nullable [] input, int offset, int length, byte[] output, int at)
      throws ShortBufferException, BadPaddingException {
    if (output.length - at < engineGetOutputSize(length)) {
      throw new ShortBufferException("the output needs " + engineGetOutputSize(length) + " bytes");
    }
    byte[] message = engineDoFinal(input, offset, length);
    System.arraycopy(message, 0, output, at, message.length);
    return message.length;
  }

  @Override
  protected Key engineUnwrap(byte[] wrapped, String algorithm, int type)
      throws InvalidKeyException {
    if (type != Cipher.SECRET_KEY) {
      throw new InvalidKeyException("only a secret key can be unwrapped");
    }
    try {
      byte[] secret = engineDoFinal(wrapped, 0, wrapped.length);
      if (secret.length == 0) {
        throw new InvalidKeyException("the wrapped key is empty");
      }
      return new SecretKeySpec(secret, algorithm);
    } catch (BadPaddingException e) {
      throw new InvalidKeyException(Oaep.BAD_CIPHERTEXT, e);
    }
  }

  @Override
  protected AlgorithmParameters engineGetParameters() {
    return RsaServices.parameters(
        "OAEP",
        new OAEPParameterSpec(
            oaep.hash().standardName(),
            "MGF1",
            new MGF1ParameterSpec(oaep.maskHash().standardName()),
            new PSource.PSpecified(oaep.label().toArray())));
  }

  @Override
  protected int engineGetOutputSize(int inputLength) {
    return Math.max(0, oaep.capacity(key().length()));
  }

  @Override
  protected int engineGetKeySize(Key privateKey) throws InvalidKeyException {
    return OpaqueKey.operationOf(privateKey).modulus().bitLength();
  }

  @Override
  protected int engineGetBlockSize() {
    return 0;
  }

  @Override
  protected byte @Nullable [] engineGetIV() {
    return null;
  }

  @Override
  protected void engineSetMode(String mode) throws NoSuchAlgorithmException {
    throw new NoSuchAlgorithmException("the mode is part of this cipher's name");
  }

  @Override
  protected void engineSetPadding(String padding) throws NoSuchPaddingException {
    throw new NoSuchPaddingException("the padding is part of this cipher's name");
  }

  private PrivateOperation key() {
    return Objects.requireNonNull(key, "the cipher is not initialised");
  }

  private static Oaep read(AlgorithmParameterSpec parameters)
      throws InvalidAlgorithmParameterException {
    if (parameters instanceof OAEPParameterSpec spec
        && spec.getPSource() instanceof PSource.PSpecified label) {
      Optional<PaddingHash> hash = PaddingHash.named(spec.getDigestAlgorithm());
      Optional<PaddingHash> mask =
          PaddingHash.ofMask(spec.getMGFAlgorithm(), spec.getMGFParameters());
      if (hash.isPresent() && mask.isPresent()) {
        return new Oaep(hash.orElseThrow(), mask.orElseThrow(), Bytes.of(label.getValue()));
      }
    }
    throw new InvalidAlgorithmParameterException(
        "OAEP takes an OAEPParameterSpec with MGF1, and SHA-1 or SHA-224 to SHA-512");
  }
}
