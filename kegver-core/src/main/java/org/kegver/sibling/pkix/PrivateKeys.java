package org.kegver.sibling.pkix;

import static org.kegver.sibling.format.DerWriter.oid;
import static org.kegver.sibling.format.DerWriter.sequence;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.MessageDigest;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.internal.proof.SecretKey;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.format.Fields;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.Oids;
import org.kegver.sibling.format.Pbes2;
import org.kegver.sibling.format.Tag;
import org.kegver.sibling.format.UserFile;

/** Reads and writes private keys, for every module. No error quotes a key. */
public final class PrivateKeys {
  private PrivateKeys() {}

  /**
   * Reads an RSA or EC key as PKCS#8, PKCS#1 or SEC 1, from a file in any form. The password is
   * asked for only if the key has one.
   */
  public static PrivateKey read(byte[] file, Supplier<char[]> password) throws FormatException {
    FormatException.require(
        !Text.decode(file).contains("Proc-Type: 4,ENCRYPTED"),
        "the key is encrypted in OpenSSL's old way; `openssl pkcs8 -topk8` converts it");
    UserFile content = UserFile.read(file);
    return decode(
        content.kinds().contains(FileKind.ENCRYPTED_PRIVATE_KEY)
            ? Pbes2.decrypt(content.one(FileKind.ENCRYPTED_PRIVATE_KEY), password.get())
            : content.one(FileKind.PRIVATE_KEY));
  }

  /** As {@link #read(byte[], Supplier)}, where nobody could give a password. */
  public static PrivateKey read(byte[] file) throws FormatException {
    return read(
        file,
        () -> {
          throw new InputException("this key has a password, and must have none");
        });
  }

  /** Whether the file holds this key, and is encrypted exactly if there is a password. */
  public static boolean holds(byte[] file, PrivateKey key, Optional<char[]> password) {
    try {
      boolean encrypted = UserFile.read(file).kinds().contains(FileKind.ENCRYPTED_PRIVATE_KEY);
      return encrypted == password.isPresent()
          && MessageDigest.isEqual(
              read(file, password::orElseThrow).getEncoded(), key.getEncoded());
    } catch (FormatException somethingElse) {
      return false;
    }
  }

  /** The key as PKCS#8 in PEM, under the password if there is one. */
  public static String pem(PrivateKey key, char @Nullable [] password, SecureRandom random) {
    Bytes pkcs8 = Bytes.of(key.getEncoded());
    return password == null
        ? FileKind.PRIVATE_KEY.pem(pkcs8)
        : FileKind.ENCRYPTED_PRIVATE_KEY.pem(Pbes2.encrypt(pkcs8, password, random));
  }

  /** The RSA key with these primes and the exponent 65537. */
  public static KeyPair rsa(BigInteger p, BigInteger q) {
    return new SigningKey(new SecretKey.Rsa(p, q)).pair();
  }

  private static PrivateKey decode(Bytes der) throws FormatException {
    Bytes pkcs8 = asPkcs8(der);
    Fields fields = Der.lenient(pkcs8).sequence();
    fields.next();
    String algorithm = fields.next().sequence().next().oid();
    boolean isRsa = algorithm.equals(Oids.RSA);
    FormatException.require(
        isRsa || algorithm.equals(Oids.EC), "this is not a plain RSA or EC key");
    FormatException.require(
        !isRsa || Der.lenient(fields.next().octets()).sequence().next().integer().signum() == 0,
        "the RSA key has more than two primes");
    try {
      KeyFactory keys = isRsa ? Jca.rsaKeys() : KeyFactory.getInstance("EC");
      return keys.generatePrivate(new PKCS8EncodedKeySpec(pkcs8.toArray()));
    } catch (GeneralSecurityException e) {
      throw new FormatException("the key is damaged, or of a size or curve that Java lacks");
    }
  }

  /** Wraps PKCS#1 or SEC 1, which lack the algorithm. SEC 1 names its curve after the secret. */
  private static Bytes asPkcs8(Bytes der) throws FormatException {
    Fields fields = Der.lenient(der).sequence();
    fields.next();
    int second = fields.next().tag();
    if (second == Tag.SEQUENCE) {
      return der;
    }
    Bytes algorithm =
        second == Tag.INTEGER
            ? sequence(oid(Oids.RSA), DerWriter.NULL)
            : sequence(oid(Oids.EC), fields.next().explicit(0).encoded());
    return sequence(DerWriter.integer(0), algorithm, DerWriter.octets(der));
  }
}
