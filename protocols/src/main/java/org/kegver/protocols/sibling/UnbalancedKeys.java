package org.kegver.protocols.sibling;

import java.security.SecureRandom;
import java.util.function.Supplier;
import org.kegver.InputException;
import org.kegver.protocols.internal.experimental.UnbalancedCodec;
import org.kegver.protocols.internal.experimental.UnbalancedKey;
import org.kegver.protocols.internal.experimental.UnbalancedPublicKey;
import org.kegver.protocols.internal.transport.remotekey.Oaep;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.io.BoundedReads;

/** Uses and describes the files of an experimental, unbalanced key. No server is asked. */
public final class UnbalancedKeys {
  /** What anyone may know of a key. A public key is never encrypted. */
  public record Facts(
      int bits, int primeBits, int maxMessageBytes, String keyHash, boolean encrypted) {}

  private UnbalancedKeys() {}

  /** A reader that encrypts a file to the public key. */
  public static BoundedReads.Reader<Bytes> encrypter(byte[] publicKeyFile) {
    UnbalancedPublicKey key = UnbalancedCodec.readPublic(publicKeyFile);
    return message -> key.encrypt(Bytes.of(message), new SecureRandom());
  }

  /** A reader that decrypts a file, raw or in Base64. The password is asked for only if needed. */
  public static BoundedReads.Reader<Bytes> decrypter(byte[] keyFile, Supplier<char[]> password) {
    UnbalancedCodec.Stored stored = UnbalancedCodec.read(keyFile);
    UnbalancedKey key = stored.open(stored.encrypted() ? password.get() : null);
    int length = stored.publicKey().ciphertextLength();
    return file ->
        key.decrypt(Oaep.readCiphertext(file, length), new SecureRandom())
            .orElseThrow(() -> new InputException(UnbalancedKey.BAD_CIPHERTEXT));
  }

  /** Describes a private key, and checks its prime unless that is under a password. */
  public static Facts describeKey(Bytes der) throws FormatException {
    UnbalancedCodec.Stored stored = UnbalancedCodec.decode(der);
    if (!stored.encrypted()) {
      stored.open(null);
    }
    return facts(stored.publicKey(), stored.encrypted());
  }

  public static Facts describePublicKey(Bytes der) throws FormatException {
    return facts(UnbalancedCodec.decodePublic(der), false);
  }

  private static Facts facts(UnbalancedPublicKey key, boolean encrypted) {
    String hash = UnbalancedCodec.encode(key).sha256().hex();
    return new Facts(key.sizes().modulus(), key.sizes().prime(), key.capacity(), hash, encrypted);
  }
}
