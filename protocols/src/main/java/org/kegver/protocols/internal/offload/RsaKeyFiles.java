package org.kegver.protocols.internal.offload;

import java.math.BigInteger;
import java.security.interfaces.RSAPrivateCrtKey;
import java.util.List;
import java.util.function.Supplier;
import org.kegver.InputException;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.Tag;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.PrivateKeys;
import org.kegver.sibling.pkix.SubjectKey;

/** Reads users' RSA keys, however they were saved. */
public final class RsaKeyFiles {

  private RsaKeyFiles() {}

  /** PKCS#8 or PKCS#1. The password is asked for only if the key has one. */
  public static CrtKey privateKey(byte[] file, Supplier<char[]> password) {
    if (!(FormatException.asInput(() -> PrivateKeys.read(file, password))
        instanceof RSAPrivateCrtKey rsa)) {
      throw new InputException("this is not a plain RSA key");
    }
    try {
      CrtKey key = CrtKey.of(rsa);
      // Test the key once, or a damaged key would make an honest server look like a liar.
      key.root(CrtKey.randomBelow(key.publicKey().n()));
      return key;
    } catch (CrtKey.Fault e) {
      throw new InputException("the RSA key is damaged: its parts do not fit together");
    }
  }

  /** A public key, or the key of a file's first certificate. */
  public static RsaPublicKey publicKey(byte[] file) throws FormatException {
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
  }
}
