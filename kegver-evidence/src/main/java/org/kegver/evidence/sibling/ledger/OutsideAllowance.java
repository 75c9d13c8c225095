package org.kegver.evidence.sibling.ledger;

import static org.kegver.sibling.base.FormatException.require;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.Receipt;
import org.kegver.evidence.internal.compact.EncodedNames;
import org.kegver.evidence.sibling.ledger.LedgerRow.Decision;
import org.kegver.evidence.sibling.ledger.LedgerRow.PolicyVersion;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Names;
import org.kegver.sibling.pkix.Request;

/**
 * The certificates that fit a decision whose key another CA certifies, any number of times. Anyone
 * can make one that fits, so only a check of its signature shows that a CA issued it.
 */
public final class OutsideAllowance {
  private static final Duration BACKDATING = Duration.ofDays(2);

  /** The policies of release 0.1.0 do not record the limit, so its default stands in. */
  private static final String USUAL_KEY_AGE = "P730D";

  private final Bytes keyHash;
  private final EncodedNames names;
  private final Optional<Bytes> receiptHash;
  private final Instant since;
  private final Instant until;

  /** Takes an allowed decision, its policy, and its requester's profile if that is known. */
  public OutsideAllowance(Decision row, PolicyVersion policy, Optional<String> profile)
      throws FormatException {
    Request request = Request.read(row.requestFile());
    keyHash = request.key().hash();
    names = EncodedNames.of(request);
    receiptHash = row.receipt().map(Bytes::sha256);
    String age =
        profile
            .flatMap(policy::profile)
            .map(Profile::maxKeyAge)
            .or(policy::maxKeyAge)
            .orElse(USUAL_KEY_AGE);
    try {
      since =
          row.receipt()
              .map(der -> Receipt.read(der.toArray()).verifiedAt())
              .orElse(row.report().verifiedAt());
      until = since.plus(Duration.parse(age));
    } catch (InputException | DateTimeException | ArithmeticException e) {
      throw new FormatException("its Receipt or its policy cannot be read");
    }
  }

  /** The last time at which a certificate for the key may begin. */
  public Instant until() {
    return until;
  }

  /** The certificate's names that the decision did not allow. */
  public List<String> addedNames(Certificate certificate) throws FormatException {
    return Names.of(certificate).addedTo(names.decode());
  }

  /** Refuses a certificate that does not fit. The message is a clause that quotes no name. */
  public void check(Certificate certificate) throws FormatException {
    Optional<Bytes> receipt = certificate.extensions().receipt().map(Bytes::sha256);
    require(certificate.key().hash().equals(keyHash), "the certificate holds another key");
    require(
        receipt.isEmpty() || receipt.equals(receiptHash), "the certificate has another Receipt");
    require(names.cover(certificate), "the certificate has a name that was not allowed");
    require(!certificate.extensions().isCa(), "the certificate is a CA's");
    require(!certificate.hasAlternativeKey(), "the certificate has an alternative key");
    require(
        !certificate.notBefore().isBefore(since.minus(BACKDATING)),
        "the certificate begins more than 2 days before its key was allowed");
    require(
        !certificate.notBefore().isAfter(until),
        "the certificate begins when its key is older than the policy allows");
    require(!certificate.isSignedBy(certificate), "the certificate is self-signed");
  }
}
