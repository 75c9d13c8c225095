package org.kegver.web.internal.issuer;

import static org.kegver.sibling.base.FormatException.require;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.x509.Extension;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.AltNames;
import org.kegver.sibling.pkix.AlternativeKey;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.NameMatching;
import org.kegver.sibling.pkix.Request;
import org.kegver.web.internal.Subjects;

/**
 * Checks another CA's certificate against the request. That CA reads the whole request in its own
 * way, and its profile may add to it; it may reorder or drop names, but not add one.
 */
final class Inspection {
  /** BasicConstraints with cA left at false. DER has no other way to say so. */
  private static final Bytes END_ENTITY = Bytes.fromHex("3000");

  private Inspection() {}

  /** Throws why another CA must not get the request, as a clause. */
  static void checkRequest(Request request) throws FormatException {
    require(
        !AlternativeKey.isIn(request),
        "it has an alternative key, which no transcript covers; send a request with one key");
  }

  /** Throws what is wrong with the certificate, as a clause. */
  static void check(Certificate certificate, Request request) throws FormatException {
    List<String> asked =
        new ArrayList<>(Subjects.attributes(NameMatching.foldCase(request.subject().text())));
    for (String attribute : Subjects.attributes(certificate.subject().text())) {
      require(
          asked.remove(NameMatching.foldCase(attribute)),
          "its subject has " + Text.quote(attribute) + ", which was not requested");
    }
    List<String> names =
        AltNames.decode(request.names()).stream().map(NameMatching::foldAltName).toList();
    for (String name : AltNames.decode(certificate.extensions().names())) {
      require(
          names.contains(NameMatching.foldAltName(name)),
          "it has the name " + Text.quote(name) + ", which was not requested");
    }
    require(
        certificate.extensions().all().stream()
            .filter(extension -> extension.type().equals(Extension.basicConstraints.getId()))
            .allMatch(extension -> extension.value().equals(END_ENTITY)),
        "it is a CA's certificate");
    require(
        !AlternativeKey.isIn(certificate.extensions()),
        "it has an alternative key, which was not verified");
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
    return cas.stream().filter(ca -> certificate.isSignedByOneOf(List.of(ca))).findFirst();
  }
}
