package org.kegver;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.kegver.Checklist.Rejected;
import org.kegver.internal.format.FormatException;
import org.kegver.internal.pkix.Certificate;
import org.kegver.internal.pkix.Request;

/**
 * The last step of section 8, for an auditor.
 *
 * @param chain the certificate among others of its file; empty outside an audit
 * @param issuers the CA's certificates; empty if its signature is not to be checked
 */
record CertificateCheck(List<Certificate> chain, List<Certificate> issuers, boolean atReceiptTime) {
  /** The time that the Receipt records. If the Receipt proves false, the verdict will say so. */
  Optional<Instant> timeOfEnrollment(Request request) {
    if (!atReceiptTime) {
      return Optional.empty();
    }
    // If no certificate holds the key, any Receipt serves, so that the verdict is the mismatch.
    List<Certificate> candidates =
        Certificate.holding(request.key(), chain).map(List::of).orElse(chain);
    try {
      for (Certificate candidate : candidates) {
        Optional<Receipt> receipt = Receipt.of(candidate);
        if (receipt.isPresent()) {
          return receipt.map(Receipt::verifiedAt);
        }
      }
      return Optional.empty();
    } catch (FormatException reportedByCheck) {
      return Optional.empty();
    }
  }

  void check(Checklist list, Facts facts) throws Rejected {
    if (chain.isEmpty()) {
      list.skip(Step.CERTIFICATE);
      return;
    }
    Request request = facts.request.orElseThrow();
    Certificate certificate =
        list.require(
            Step.CERTIFICATE,
            Certificate.holding(request.key(), chain),
            "the certificate holds another key");
    Optional<Receipt> receipt =
        list.read(
            Step.CERTIFICATE,
            "the certificate's Receipt is malformed: ",
            () -> Receipt.of(certificate));
    if (receipt.isPresent()) {
      checkReceipt(list, receipt.orElseThrow(), facts);
    }
    list.require(
        Step.CERTIFICATE,
        issuers.isEmpty() || certificate.isSignedByOneOf(issuers),
        "the certificate is not signed by the CA whose certificate was given");
    explain(certificate, receipt, facts);
  }

  private static void checkReceipt(Checklist list, Receipt receipt, Facts facts) throws Rejected {
    list.require(
        Step.CERTIFICATE,
        receipt.transcriptHash().equals(facts.transcriptHash.orElseThrow().hex()),
        "the certificate's Receipt names another transcript");
    list.require(
        Step.CERTIFICATE,
        receipt.parametersFingerprint().equals(facts.parameters.orElseThrow().fingerprint()),
        "the certificate's Receipt names other parameters");
    list.require(
        Step.CERTIFICATE,
        receipt.online() == facts.ticket().isPresent(),
        "the certificate's Receipt and the transcript differ on whether there was a ticket");
  }

  private void explain(Certificate certificate, Optional<Receipt> receipt, Facts facts) {
    List<String> proved = new ArrayList<>(List.of("The certificate holds this key."));
    List<String> notProved = new ArrayList<>();
    receipt.ifPresentOrElse(
        found ->
            proved.add(
                "Its Receipt names this transcript, as verified at " + found.verifiedAt() + "."),
        () ->
            notProved.add(
                "That the CA verified this transcript when it issued: the certificate has no Receipt."));
    if (issuers.isEmpty()) {
      notProved.add(
          "That the certificate and any Receipt in it are the CA's: its signature was not checked,"
              + " as the CA's certificate was not given.");
    } else {
      proved.add("The certificate is signed by the CA whose certificate was given.");
    }
    // A CA may change names, so this is a remark and no verdict.
    if (!certificate.hasOnlyNamesOf(facts.request.orElseThrow())) {
      notProved.add(
          "That the key was made for the certificate's subject and names: they differ from the request's.");
    }
    facts.provedOfCertificate = proved;
    facts.notProvedOfCertificate = notProved;
  }
}
