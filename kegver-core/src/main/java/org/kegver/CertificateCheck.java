package org.kegver;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.kegver.Checklist.Rejected;
import org.kegver.internal.codec.TranscriptFields;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Names;
import org.kegver.sibling.pkix.Request;

/**
 * The last steps of the protocol's section 8, which check a certificate in an audit.
 *
 * @param chain all certificates of the audited file; empty outside an audit
 * @param issuers the CA's certificates; without any, no certificate passes
 */
record CertificateCheck(List<Certificate> chain, List<Certificate> issuers, boolean atReceiptTime) {
  private static final Duration BACKDATING = Duration.ofDays(2);

  /** The service's default limit, since a certificate without a Receipt names no policy. */
  private static final Duration MAX_KEY_AGE = Duration.ofDays(730);

  /**
   * The time in the Receipt, or else that of the ticket, as a CA may certify one key many times.
   * Neither is trusted yet: the verification rejects a false Receipt or ticket.
   */
  Optional<Instant> timeOfEnrollment(Request request) {
    if (!atReceiptTime) {
      return Optional.empty();
    }
    // If no certificate holds the key, use any Receipt, so that the verdict is the key mismatch.
    List<Certificate> candidates =
        Certificate.holding(request.key(), chain).map(List::of).orElse(chain);
    return candidates.stream()
        .filter(candidate -> candidate.extensions().has(Receipt.OID))
        .findFirst()
        .flatMap(candidate -> FormatException.orEmpty(() -> Receipt.of(candidate).orElseThrow()))
        .map(Receipt::verifiedAt)
        .or(() -> ticketTime(request).filter(time -> isCertifiedWithoutReceipt(request)));
  }

  /** False outside an audit, where a ticket must be current by the clock. */
  private boolean isCertifiedWithoutReceipt(Request request) {
    return Certificate.holding(request.key(), chain)
        .filter(holder -> !holder.extensions().has(Receipt.OID))
        .isPresent();
  }

  void check(Checklist list, VerificationFacts facts) throws Rejected {
    if (chain.isEmpty()) {
      list.skip(Step.CERTIFICATE);
      list.skip(Step.ISSUER_GIVEN);
      return;
    }
    Request request = facts.request.orElseThrow();
    List<Certificate> holders =
        chain.stream().filter(link -> link.key().hash().equals(request.key().hash())).toList();
    list.require(Step.CERTIFICATE, !holders.isEmpty(), "the certificate holds another key");
    for (Certificate certificate : holders) {
      Optional<Receipt> receipt = receipt(list, certificate);
      if (receipt.isPresent()) {
        checkReceipt(list, receipt.orElseThrow(), facts);
      } else {
        checkDates(list, certificate, request);
      }
      list.require(
          Step.CERTIFICATE,
          !certificate.hasAlternativeKey(),
          "the certificate has an alternative key, which no transcript covers");
      checkNames(list, certificate, request);
      checkSignature(list, certificate);
    }
    list.require(
        Step.ISSUER_GIVEN,
        !issuers.isEmpty(),
        "the certificate's signature was not checked, so anyone could have made it and its Receipt");
    explain(holders.get(0), receipt(list, holders.get(0)), facts);
  }

  private static Optional<Receipt> receipt(Checklist list, Certificate certificate)
      throws Rejected {
    return list.read(
        Step.CERTIFICATE,
        "the certificate's Receipt is malformed: ",
        () -> Receipt.of(certificate));
  }

  private static void checkNames(Checklist list, Certificate certificate, Request request)
      throws Rejected {
    String malformed = "the certificate is malformed: ";
    List<String> added =
        list.read(
            Step.CERTIFICATE, malformed, () -> Names.of(certificate).addedTo(Names.of(request)));
    if (!added.isEmpty()) {
      throw list.fail(
          Step.CERTIFICATE,
          "the certificate has the name " + Text.quote(added.get(0)) + ", which the request lacks");
    }
    boolean isCa = list.read(Step.CERTIFICATE, malformed, certificate.extensions()::isCa);
    list.require(
        Step.CERTIFICATE,
        !isCa,
        "the certificate is a CA's, so it lets the key vouch for names that the request lacks");
  }

  private void checkSignature(Checklist list, Certificate certificate) throws Rejected {
    if (issuers.isEmpty()) {
      list.require(
          Step.CERTIFICATE,
          !certificate.isSignedBy(certificate),
          "the certificate is self-signed, so no CA vouches for it");
    } else {
      list.require(
          Step.CERTIFICATE,
          certificate.isIssuedByOneOf(issuers),
          "the certificate is not signed by the CA whose certificate was given");
    }
  }

  private static void checkReceipt(Checklist list, Receipt receipt, VerificationFacts facts)
      throws Rejected {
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

  private void explain(
      Certificate certificate, Optional<Receipt> receipt, VerificationFacts facts) {
    List<String> proved =
        new ArrayList<>(
            List.of("The certificate holds this key, and no name that the request lacks."));
    List<String> notProved = new ArrayList<>();
    receipt.ifPresentOrElse(
        found ->
            proved.add(
                "Its Receipt names this transcript, as verified at " + found.verifiedAt() + "."),
        () ->
            notProved.add(
                "That the CA verified this transcript when it issued: the certificate has no Receipt."));
    if (receipt.isEmpty() && atReceiptTime && facts.ticket().isPresent()) {
      proved.add("It has no Receipt, and is accepted by its key, names and dates.");
      notProved.add(
          "That the key was finished before its ticket expired: only a Receipt or the ledger dates that.");
    }
    proved.add("The certificate is signed by the CA whose certificate was given.");
    if (!certificate.hasOnlyNamesOf(facts.request.orElseThrow())) {
      notProved.add(
          "That the key was made for the certificate's exact subject: the CA changed it, though it"
              + " added no name of a holder.");
    }
    facts.provedOfCertificate = proved;
    facts.notProvedOfCertificate = notProved;
  }

  private static Optional<Instant> ticketTime(Request request) {
    return FormatException.orEmpty(request::transcript)
        .flatMap(statement -> statement)
        .flatMap(
            statement ->
                FormatException.orEmpty(() -> TranscriptFields.decode(statement.encoded())))
        .flatMap(TranscriptFields::ticket)
        .map(ticket -> new Ticket(ticket).issuedAt());
  }

  private void checkDates(Checklist list, Certificate certificate, Request request)
      throws Rejected {
    Optional<Instant> made = ticketTime(request).filter(time -> atReceiptTime);
    if (made.isPresent()) {
      Duration age = Duration.between(made.orElseThrow(), certificate.notBefore());
      list.require(
          Step.CERTIFICATE,
          !age.plus(BACKDATING).isNegative(),
          "the certificate has no Receipt, and begins more than 2 days before the key's ticket");
      list.require(
          Step.CERTIFICATE,
          age.compareTo(MAX_KEY_AGE) <= 0,
          "the certificate has no Receipt, and begins more than 730 days after the key's ticket");
    }
  }
}
