package org.kegver.web.internal.issuer;

import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.kegver.evidence.sibling.ledger.Profile;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Request;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.data.ClientTrust;
import org.springframework.http.HttpStatus;

/** A CA that signs allowed requests. Its certificates also serve as client certificates. */
public interface Issuer extends ClientTrust {
  /**
   * What to certify.
   *
   * @param enrollment the number of the decision; the same each time that this order is tried
   * @param receipt empty unless the key is verified
   * @param again whether an earlier try may have reached the CA
   * @param profile as it was at the decision
   */
  record Order(
      long enrollment,
      String requesterId,
      Request request,
      Optional<Bytes> receipt,
      boolean again,
      Optional<Profile> profile) {
    /** An order without a profile. */
    public Order(
        long enrollment, String requesterId, Request request, Bytes receipt, boolean again) {
      this(enrollment, requesterId, request, Optional.of(receipt), again, Optional.empty());
    }

    /** Whether the certificate holds the request's key. */
    public boolean isFor(Certificate certificate) {
      return certificate.key().hash().equals(request.key().hash());
    }
  }

  /** The CA's answer to an order. */
  sealed interface Answer {}

  /** The certificate, and those of its CAs from the nearest up. */
  record Issued(Bytes certificate, List<Bytes> chain) implements Answer {}

  /** The CA waits for an approval. */
  record Pending(String reason, Duration retryAfter) implements Answer {}

  /** The CA said no, and issued nothing. */
  record Refused(String reason) implements Answer {}

  /** The CA did not answer; it may or may not have issued. */
  record Unavailable(String reason) implements Answer {}

  /** The name in the setting {@code kegver.ca.issuer} and in the ledger. */
  String name();

  /** An upper bound on the time of {@link #issue}, which is the length of an order's lease. */
  Duration longestAnswer();

  Answer issue(Order order);

  /** False if the service only verifies and records keys. */
  default boolean issues() {
    return true;
  }

  /** Refuses a call that needs a CA, if the service has none. */
  default void requireIssuing() {
    if (!issues()) {
      throw new Refusal(HttpStatus.FORBIDDEN, "no-issuer", NoIssuer.REASON);
    }
  }

  /** The certificates with which the service authenticates to this CA, if any. */
  default List<X509Certificate> credential() {
    return List.of();
  }

  /** Whether the CA with this id is one of this issuer's, and so has not been replaced. */
  default boolean isPresentCa(String caId) {
    return clientCas().stream().map(IssuingCas::id).anyMatch(caId::equals);
  }

  /**
   * Why the CA cannot sign now, as a sentence that anyone may see; empty if it can. Anonymous
   * callers ask this through the health route, so it must be cheap.
   */
  default Optional<String> obstacle() {
    return Optional.empty();
  }
}
