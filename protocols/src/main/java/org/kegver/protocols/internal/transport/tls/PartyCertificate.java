package org.kegver.protocols.internal.transport.tls;

import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPublicKey;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;
import org.kegver.InputException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.Oids;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.pkix.AltName;

/**
 * A party's self-signed certificate. Other parties pin its exact bytes, so its dates and its issuer
 * play no part.
 *
 * @param address where the party first said that it listens; a client has none
 */
public record PartyCertificate(
    Bytes der, X509Certificate x509, String name, Optional<Address> address) {
  static final String SCHEME = "kegver://";

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");
  private static final int MAX_BYTES = 4096;

  public static PartyCertificate read(byte[] file) {
    return FormatException.asInput(() -> decode(UserFile.read(file).one(FileKind.CERTIFICATE)));
  }

  /** Reads the DER, and checks its signature, so that a damaged copy is noticed. */
  public static PartyCertificate decode(Bytes der) {
    if (der.length() > MAX_BYTES) {
      throw foreign();
    }
    try {
      X509Certificate x509 =
          (X509Certificate)
              CertificateFactory.getInstance("X.509")
                  .generateCertificate(new ByteArrayInputStream(der.toArray()));
      String name = nameIn(x509);
      if (!isName(name)
          || !x509.getIssuerX500Principal().equals(x509.getSubjectX500Principal())
          || !(x509.getPublicKey() instanceof ECPublicKey key)
          || key.getParams().getOrder().bitLength() != 256) {
        throw foreign();
      }
      x509.verify(key);
      return new PartyCertificate(Bytes.of(x509.getEncoded()), x509, name, addressIn(x509));
    } catch (GeneralSecurityException | FormatException e) {
      throw new InputException("the certificate is damaged; get it again from its owner");
    }
  }

  /** Whether the text may name a party. Such a name is safe in a file's name and in a log. */
  public static boolean isName(String text) {
    return NAME.matcher(text).matches();
  }

  public static String requireName(String text) {
    if (!isName(text)) {
      throw new InputException(
          Text.quote(text)
              + " cannot be a name; use up to 64 letters, digits, dots, dashes and"
              + " underscores, and begin with a letter or a digit");
    }
    return text;
  }

  /** SHA-256 of the DER, as {@code openssl x509 -fingerprint -sha256} gives it. */
  public Bytes fingerprint() {
    return der.sha256();
  }

  public String pem() {
    return FileKind.CERTIFICATE.pem(der);
  }

  public boolean hasKeyOf(PartyCertificate other) {
    return Arrays.equals(x509.getPublicKey().getEncoded(), other.x509.getPublicKey().getEncoded());
  }

  /** Whether this party has signed the contents. */
  public boolean verifies(Bytes contents, Bytes signature) {
    try {
      Signature verifier = Signature.getInstance(PartyIdentity.SIGNATURE);
      verifier.initVerify(x509.getPublicKey());
      verifier.update(contents.toArray());
      return verifier.verify(signature.toArray());
    } catch (GeneralSecurityException malformed) {
      return false;
    }
  }

  /** The name in any certificate's subject. It is untrusted text that anyone can choose. */
  static String nameIn(X509Certificate x509) {
    return x509.getSubjectX500Principal().getName().replaceFirst("^CN=", "");
  }

  /** Avoids the JDK's reader, which drops all names for some hosts, as with a final dot. */
  private static Optional<Address> addressIn(X509Certificate x509) throws FormatException {
    byte[] extension = x509.getExtensionValue(Oids.SUBJECT_ALT_NAME);
    Bytes names = extension == null ? Bytes.EMPTY : Der.lenient(Bytes.of(extension)).octets();
    return AltName.decode(names).stream()
        .filter(name -> name.kind() == AltName.Kind.URI && name.value().startsWith(SCHEME))
        .findFirst()
        .map(name -> Address.parse(name.value().substring(SCHEME.length())));
  }

  private static InputException foreign() {
    return new InputException(
        "this is not a party's certificate, which is self-signed with a P-256 key under a plain"
            + " name; `kegver shared init` or `kegver offload init` makes one");
  }

  @Override
  public String toString() {
    return name;
  }
}
