package org.kegver.protocols.internal.offload;

import java.math.BigInteger;
import java.util.List;
import java.util.function.Supplier;
import org.kegver.InputException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.Fields;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.Oids;
import org.kegver.sibling.format.Pbes2;
import org.kegver.sibling.format.Tag;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.SubjectKey;

/** Reads users' RSA keys, however they were saved. */
public final class RsaKeyFiles {
  private static final int PKCS1_FIELDS = 9;

  private RsaKeyFiles() {}

  /** PKCS#8 or PKCS#1. The password is asked for only if the key has one. */
  public static CrtKey privateKey(byte[] file, Supplier<char[]> password) {
    CallLimits.require(
        !Text.decode(file).contains("Proc-Type: 4,ENCRYPTED"),
        "the key is encrypted in OpenSSL's old way; `openssl pkcs8 -topk8` converts it");
    try {
      UserFile content = UserFile.read(file);
      Bytes der =
          content.kinds().contains(FileKind.ENCRYPTED_PRIVATE_KEY)
              ? Pbes2.decrypt(content.one(FileKind.ENCRYPTED_PRIVATE_KEY), password.get())
              : content.one(FileKind.PRIVATE_KEY);
      List<BigInteger> parts = parts(der);
      CrtKey key =
          new CrtKey(
              new RsaPublicKey(parts.get(1), parts.get(2)),
              parts.get(4),
              parts.get(5),
              parts.get(6),
              parts.get(7),
              parts.get(8));
      // Otherwise a damaged key would get an honest server named as a liar.
      key.root(CrtKey.randomBelow(key.publicKey().n()));
      return key;
    } catch (FormatException e) {
      throw new InputException(e.getMessage());
    } catch (CrtKey.Fault e) {
      throw new InputException("the RSA key is damaged: its parts do not fit together");
    }
  }

  /** A public key, or the key of a file's first certificate. */
  public static RsaPublicKey publicKey(byte[] file) {
    try {
      UserFile content = UserFile.read(file);
      SubjectKey key;
      if (content.kinds().contains(FileKind.CERTIFICATE)) {
        key = Certificate.readAll(file).get(0).key();
      } else {
        Der der = Der.lenient(content.one(FileKind.PUBLIC_KEY));
        if (der.sequence().next().tag() == Tag.INTEGER) {
          List<BigInteger> pkcs1 = der.integers(2);
          return new RsaPublicKey(pkcs1.get(0), pkcs1.get(1));
        }
        key = SubjectKey.decode(der);
      }
      if (key instanceof SubjectKey.Rsa rsa && rsa.plain()) {
        return new RsaPublicKey(rsa.modulus(), rsa.exponent());
      }
      throw new InputException("the key is " + key.description() + ", not plain RSA");
    } catch (FormatException e) {
      throw new InputException(e.getMessage());
    }
  }

  /** The fields of PKCS#1's RSAPrivateKey. */
  private static List<BigInteger> parts(Bytes der) throws FormatException {
    Fields fields = Der.lenient(der).sequence();
    fields.next();
    Der second = fields.next();
    Bytes pkcs1 = der;
    if (second.tag() != Tag.INTEGER) {
      FormatException.require(
          second.tag() == Tag.SEQUENCE && second.sequence().next().oid().equals(Oids.RSA),
          "this is not a plain RSA key");
      pkcs1 = fields.next().octets();
    }
    Der key = Der.lenient(pkcs1);
    FormatException.require(
        key.sequence().next().integer().signum() == 0, "the RSA key has more than two primes");
    return key.integers(PKCS1_FIELDS);
  }
}
