package org.kegver.sibling.pkix;

import static org.kegver.sibling.base.FormatException.require;

import java.security.PrivateKey;
import java.security.interfaces.ECPrivateKey;
import java.security.interfaces.RSAPrivateCrtKey;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.kegver.internal.proof.Curve;
import org.kegver.internal.proof.SecretKey;
import org.kegver.internal.proof.Unigen;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.Armor;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.Oids;
import org.kegver.sibling.format.UserFile;

/**
 * Makes and checks plain requests. One holds a key, a subject and alternative names and nothing
 * else, so any CA may see it.
 */
public final class PlainRequests {
  private static final String LABEL = "KEGVER PLAIN CSR";

  private PlainRequests() {}

  /** The plain request, in DER, for the key and names of a full one. */
  public static Bytes of(Request full, PrivateKey key) throws FormatException {
    return of(full.key(), full.subject(), full.names(), key);
  }

  static Bytes of(SubjectKey holder, DistinguishedName subject, Bytes names, PrivateKey key)
      throws FormatException {
    require(CertifiedKey.isPair(holder, key), "the private key is not that of the request");
    Bytes request =
        Request.write(
            new SigningKey(secret(holder, key)), subject.encoded(), names, Optional.empty());
    // Verify before returning, since one faulty RSA signature reveals a factor of the modulus.
    Request.read(request.toArray()).signed().verify(holder);
    return request;
  }

  /** Refuses a request that is not a plain one for the full one. The message is a clause. */
  public static void check(Request plain, Request full) throws FormatException {
    // The canonical form is the same for an RSA key that is limited to PSS.
    require(
        plain.key().canonical().equals(full.key().canonical())
            && plain.key().description().equals(full.key().description()),
        "it has another key");
    require(plain.subject().encoded().equals(full.subject().encoded()), "it has another subject");
    require(plain.names().equals(full.names()), "it has other SANs");
    require(
        List.of(List.<String>of(), List.of(Oids.EXTENSION_REQUEST))
            .contains(plain.attributeTypes()),
        "it has an attribute besides the request for SANs");
    require(
        plain.extensions().all().stream()
            .allMatch(extension -> extension.type().equals(Oids.SUBJECT_ALT_NAME)),
        "it asks for an extension besides the SANs");
    try {
      plain.signed().verify(full.key());
    } catch (FormatException e) {
      throw new FormatException("its signature does not hold: " + e.getMessage());
    }
  }

  /**
   * A PEM block that carries a plain request after the full one. It holds the request's PEM text,
   * because {@link UserFile} would know the DER under any label and refuse a second request. So a
   * reader that does not know the block, such as version 0.1.0, passes over it.
   */
  public static String attachment(Bytes plain) {
    byte[] pem = Bytes.utf8(FileKind.REQUEST.pem(plain)).toArray();
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(pem);
    return "-----BEGIN " + LABEL + "-----\n" + body + "\n-----END " + LABEL + "-----\n";
  }

  /**
   * The checked {@link #attachment} of a file, if it has one. It is also empty if the full request
   * cannot be read, which the verifier will report.
   */
  public static Optional<Request> attachedTo(byte[] file) throws FormatException {
    List<Armor.Block> blocks =
        Armor.blocks(Text.decode(file)).stream()
            .filter(block -> block.label().equals(LABEL))
            .toList();
    Optional<Request> full = blocks.isEmpty() ? Optional.empty() : Request.tryRead(file);
    if (full.isEmpty()) {
      return Optional.empty();
    }
    require(blocks.size() == 1, "there is more than one");
    Request plain = Request.read(blocks.get(0).decode().toArray());
    check(plain, full.orElseThrow());
    return Optional.of(plain);
  }

  private static SecretKey secret(SubjectKey holder, PrivateKey key) throws FormatException {
    if (key instanceof RSAPrivateCrtKey rsa && rsa.getPublicExponent().equals(Unigen.EXPONENT)) {
      return new SecretKey.Rsa(rsa.getPrimeP(), rsa.getPrimeQ());
    }
    if (key instanceof ECPrivateKey ec && holder instanceof SubjectKey.Ec point) {
      for (Curve curve : Curve.values()) {
        if (point.curve().equals(Optional.of(curve.oid()))) {
          return new SecretKey.Ec(curve, ec.getS());
        }
      }
    }
    throw new FormatException("the key is of a type that KEGVER does not make");
  }
}
