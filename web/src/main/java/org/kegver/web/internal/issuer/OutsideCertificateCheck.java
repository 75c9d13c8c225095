package org.kegver.web.internal.issuer;

import static org.kegver.sibling.base.FormatException.require;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.Oids;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.DistinguishedName;
import org.kegver.sibling.pkix.Names;
import org.kegver.sibling.pkix.Request;

/**
 * Checks another CA's certificate against the request. That CA reads the whole request in its own
 * way, and its profile may add to it; it may reorder or drop names, but not add one. The exception
 * is the name that a common name implies, which the built-in CA adds too.
 */
final class OutsideCertificateCheck {
  /** BasicConstraints with cA left at false. DER has no other way to say so. */
  private static final Bytes END_ENTITY = Bytes.fromHex("3000");

  private OutsideCertificateCheck() {}

  /** Refuses a request that must not go to another CA. The exception's message is a clause. */
  static void checkRequest(Request request) throws FormatException {
    require(
        !request.hasAlternativeKey(),
        "it has an alternative key, which no transcript covers; send a request with one key");
  }

  /** Refuses a certificate that exceeds its request. The exception's message is a clause. */
  static void check(Certificate certificate, Request request) throws FormatException {
    Optional<String> attribute =
        request
            .subject()
            .firstMissing(certificate.subject())
            .map(DistinguishedName.Attribute::text);
    require(
        attribute.isEmpty(),
        "its subject has " + Text.quote(attribute.orElse("")) + ", which was not requested");
    Optional<String> name =
        Names.of(request).withImpliedName().firstMissing(Names.of(certificate)).map(AltName::text);
    require(
        name.isEmpty(),
        "it has the name " + Text.quote(name.orElse("")) + ", which was not requested");
    require(
        certificate.extensions().all().stream()
            .filter(extension -> extension.type().equals(Oids.BASIC_CONSTRAINTS))
            .allMatch(extension -> extension.value().equals(END_ENTITY)),
        "it is a CA's certificate");
    require(!certificate.hasAlternativeKey(), "it has an alternative key, which was not verified");
  }

  /** Those of the CAs that lead up from the certificate, the nearest first. */
  static List<Certificate> chain(Certificate certificate, List<Certificate> cas) {
    List<Certificate> chain = new ArrayList<>();
    Optional<Certificate> next = signer(certificate, cas);
    while (next.isPresent() && !chain.contains(next.orElseThrow())) {
      chain.add(next.orElseThrow());
      next = signer(next.orElseThrow(), cas);
    }
    return chain;
  }

  private static Optional<Certificate> signer(Certificate certificate, List<Certificate> cas) {
    return cas.stream().filter(certificate::isSignedBy).findFirst();
  }
}
