package org.kegver.web.internal.pages;

import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.util.List;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.web.internal.issuer.IssuingCas;

/**
 * Who signed an enrollment's certificate.
 *
 * @param cas the CA certificates to check against; empty if the service has none that could fit
 * @param sentences what the check shows, and what it does not
 */
record CertificateSigner(
    String tone, List<String> sentences, List<Bytes> cas, List<PageText.Fact> facts) {

  /**
   * Checks against the chain that came with the certificate. An imported or handed-back one has no
   * chain, and is tried against each CA that has issued for the service.
   */
  static CertificateSigner of(LedgerRow.Issued issued, IssuingCas known) throws FormatException {
    Certificate certificate = Certificate.decode(issued.certificate());
    boolean chained = !issued.chain().isEmpty();
    List<Bytes> candidates =
        chained ? issued.chain() : known.all().stream().map(ca -> der(ca.certificate())).toList();
    for (Bytes candidate : candidates) {
      Certificate ca = Certificate.decode(candidate);
      if (certificate.isIssuedByOneOf(List.of(ca))) {
        boolean own =
            known
                .find(IssuingCas.id(List.of(candidate)).orElseThrow())
                .filter(IssuingCas.Ca::isBuiltIn)
                .isPresent();
        return new CertificateSigner(
            "online",
            List.of("The signature is good.", whose(own, chained)),
            chained ? issued.chain() : List.of(candidate),
            List.of(
                PageText.Fact.text("Signed by", ca.subject().text()),
                PageText.Fact.code("SHA-256 of the CA's certificate", candidate.sha256().hex())));
      }
    }
    List<PageText.Fact> claim =
        List.of(PageText.Fact.text("It names as its issuer", certificate.issuer().text()));
    return chained
        ? new CertificateSigner(
            "bad",
            List.of(
                "The signature is not good.",
                "No CA that the ledger records with this certificate has signed it."),
            issued.chain(),
            claim)
        : new CertificateSigner(
            "unproved",
            List.of(
                "The signature could not be checked.",
                "This certificate was "
                    + (issued.wasHandedBack() ? "handed back" : "imported")
                    + ", and no CA that the service knows has signed it, so anyone could have made it. Get its CA's certificate, and check the evidence archive with kegver verify --ca-cert."),
            List.of(),
            claim);
  }

  private static String whose(boolean own, boolean chained) {
    if (own) {
      return "It was checked just now, against the certificate of this service's own CA.";
    }
    return (chained
            ? "It was checked just now, against the CA certificate that the outside issuer sent with it."
            : "It was checked just now, against the certificate of an outside CA that has issued for this service.")
        + " To know that this is the CA that you trust, compare the hash below.";
  }

  private static Bytes der(X509Certificate ca) {
    try {
      return Bytes.of(ca.getEncoded());
    } catch (CertificateEncodingException e) {
      throw new IllegalStateException("A certificate that was parsed has an encoding.", e);
    }
  }
}
