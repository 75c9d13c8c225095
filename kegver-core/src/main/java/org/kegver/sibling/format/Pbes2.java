package org.kegver.sibling.format;

import static org.kegver.sibling.base.FormatException.require;
import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.octets;
import static org.kegver.sibling.format.DerWriter.oid;
import static org.kegver.sibling.format.DerWriter.sequence;

import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import javax.crypto.BadPaddingException;
import javax.crypto.Cipher;
import javax.crypto.IllegalBlockSizeException;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

/**
 * The type EncryptedPrivateKeyInfo, with PBES2 (RFC 8018): PBKDF2 with HMAC-SHA256 over the
 * password in UTF-8, and AES-256-CBC. It is the strongest choice that both OpenSSL and Java open.
 *
 * <p>Bouncy Castle's PKCS#8 encryptors are not used. They are in bcpkix, which core does not need,
 * and they work through its JCA provider, whose set-up would slow every command that has a key.
 */
public final class Pbes2 {
  private static final String PBES2 = "1.2.840.113549.1.5.13";
  private static final String PBKDF2 = "1.2.840.113549.1.5.12";
  private static final String HMAC_SHA256 = "1.2.840.113549.2.9";
  private static final String AES_256_CBC = "2.16.840.1.101.3.4.1.42";
  private static final int ITERATIONS = 600_000;
  private static final int MAX_ITERATIONS = 10_000_000;
  private static final int BLOCK = 16;
  private static final String WRONG_PASSWORD = "the password is wrong, or the file is damaged";

  private Pbes2() {}

  public static Bytes encrypt(Bytes der, char[] password, SecureRandom random) {
    byte[] fresh = new byte[2 * BLOCK];
    random.nextBytes(fresh);
    Bytes salt = Bytes.of(fresh).slice(0, BLOCK);
    Bytes iv = Bytes.of(fresh).slice(BLOCK, 2 * BLOCK);
    try {
      Cipher cipher = cipher(Cipher.ENCRYPT_MODE, password, salt, ITERATIONS, iv);
      return sequence(
          algorithm(salt, ITERATIONS, iv), octets(Bytes.of(cipher.doFinal(der.toArray()))));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this Java platform cannot encrypt with PBES2", e);
    }
  }

  /** Opens what {@link #encrypt} wrote. */
  public static Bytes decrypt(Bytes encrypted, char[] password) throws FormatException {
    Fields outer = Der.lenient(encrypted).sequence();
    Der algorithm = outer.next();
    Fields scheme = parameters(algorithm, PBES2).sequence();
    Fields derivation = parameters(scheme.next(), PBKDF2).sequence();
    Bytes salt = derivation.next().octets();
    require(!salt.isEmpty(), "its salt is empty");
    int iterations = derivation.next().integer("its iteration count", 1, MAX_ITERATIONS);
    Bytes iv = parameters(scheme.last(), AES_256_CBC).octets(BLOCK);
    require(
        algorithm.encoded().equals(algorithm(salt, iterations, iv)),
        "it is not encrypted as KEGVER encrypts");
    byte[] ciphertext = outer.last().octets().toArray();
    try {
      Cipher cipher = cipher(Cipher.DECRYPT_MODE, password, salt, iterations, iv);
      // One wrong password in 256 gives valid padding, so the result must also parse as DER.
      return Der.strict(Bytes.of(cipher.doFinal(ciphertext))).encoded();
    } catch (BadPaddingException | IllegalBlockSizeException | FormatException e) {
      throw new FormatException(WRONG_PASSWORD);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this Java platform cannot decrypt PBES2", e);
    }
  }

  private static Bytes algorithm(Bytes salt, int iterations, Bytes iv) {
    Bytes hmac = sequence(oid(HMAC_SHA256), DerWriter.NULL);
    return sequence(
        oid(PBES2),
        sequence(
            sequence(oid(PBKDF2), sequence(octets(salt), integer(iterations), hmac)),
            sequence(oid(AES_256_CBC), octets(iv))));
  }

  private static Der parameters(Der algorithm, String expected) throws FormatException {
    Fields fields = algorithm.sequence();
    require(fields.next().oid().equals(expected), "it is not encrypted as KEGVER encrypts");
    return fields.last();
  }

  private static Cipher cipher(int mode, char[] password, Bytes salt, int iterations, Bytes iv)
      throws GeneralSecurityException {
    PBEKeySpec spec = new PBEKeySpec(password, salt.toArray(), iterations, 256);
    byte[] key =
        SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256").generateSecret(spec).getEncoded();
    try {
      Cipher cipher = Cipher.getInstance("AES/CBC/PKCS5Padding");
      cipher.init(mode, new SecretKeySpec(key, "AES"), new IvParameterSpec(iv.toArray()));
      return cipher;
    } finally {
      spec.clearPassword();
      Arrays.fill(key, (byte) 0);
    }
  }
}
