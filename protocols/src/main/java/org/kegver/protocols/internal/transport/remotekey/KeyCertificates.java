package org.kegver.protocols.internal.transport.remotekey;

import static org.kegver.protocols.internal.transport.tls.SelfSignedCertificate.extension;
import static org.kegver.sibling.format.DerWriter.bitString;
import static org.kegver.sibling.format.DerWriter.sequence;

import java.io.IOException;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.protocols.internal.transport.tls.SelfSignedCertificate;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.format.Oids;
import org.kegver.sibling.format.Tag;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.CertifiedKey;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.pkix.SubjectKey;

/** A key's own request and certificates. Subjects, names and results are in DER. */
public final class KeyCertificates {
  private static final String KEY_USAGE = "2.5.29.15";
  private static final String SUBJECT_KEY_ID = "2.5.29.14";
  private static final String AUTHORITY_KEY_ID = "2.5.29.35";

  /** A BIT STRING with digitalSignature, keyCertSign and cRLSign. */
  private static final Bytes USES_OF_A_CA = Bytes.fromHex("03020186");

  private KeyCertificates() {}

  public static Bytes request(
      PrivateOperation key,
      SignatureScheme scheme,
      Bytes subject,
      Bytes names,
      SecureRandom random) {
    Bytes contents = Request.contents(publicKey(key), subject, names, Optional.empty());
    Bytes signature = scheme.sign(key, scheme.hash().of(contents), random);
    return sequence(contents, algorithm(scheme), bitString(signature));
  }

  /**
   * What a CA's certificate says.
   *
   * @param pathLength how many CAs may stand below it; empty for any number
   */
  public record Authority(
      Bytes subject, Instant notBefore, Instant notAfter, Optional<Integer> pathLength) {}

  /** A self-signed certificate for signing certificates and CRLs. */
  public static Bytes selfSigned(
      PrivateOperation key, SignatureScheme scheme, Authority ca, SecureRandom random) {
    // RFC 5280, 4.2.1.2, method 1.
    Bytes keyId =
        PaddingHash.SHA1.of(DerWriter.integers(List.of(key.modulus(), key.publicExponent())));
    Bytes pathLength = ca.pathLength().map(length -> DerWriter.integer(length)).orElse(Bytes.EMPTY);
    List<Bytes> extensions =
        List.of(
            extension(Oids.BASIC_CONSTRAINTS, true, sequence(DerWriter.bool(true), pathLength)),
            extension(KEY_USAGE, true, USES_OF_A_CA),
            extension(SUBJECT_KEY_ID, false, DerWriter.octets(keyId)),
            extension(
                AUTHORITY_KEY_ID, false, sequence(DerWriter.element(Tag.primitive(0), keyId))));
    return new SelfSignedCertificate(
            ca.subject(), publicKey(key), ca.notBefore(), ca.notAfter(), extensions)
        .sign(
            algorithm(scheme),
            contents -> scheme.sign(key, scheme.hash().of(contents), random),
            random);
  }

  /** The certificates of a file in any form, the first of which must be for this key. */
  public static List<X509Certificate> chainOf(PrivateOperation key, byte[] file) {
    List<X509Certificate> chain =
        FormatException.asInput(() -> CertifiedKey.x509(Certificate.readAll(file)));
    if (chain.get(0).getPublicKey() instanceof RSAPublicKey certified
        && certified.getModulus().equals(key.modulus())
        && certified.getPublicExponent().equals(key.publicExponent())) {
      return chain;
    }
    throw new InputException("the first certificate is for another key");
  }

  private static Bytes publicKey(PrivateOperation key) {
    return new SubjectKey.Rsa(key.modulus(), key.publicExponent(), true).canonical();
  }

  private static Bytes algorithm(SignatureScheme scheme) {
    try {
      return Bytes.of(scheme.identifier().getEncoded("DER"));
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
  }
}
