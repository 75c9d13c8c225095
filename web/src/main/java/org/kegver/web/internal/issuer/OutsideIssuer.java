package org.kegver.web.internal.issuer;

import static org.kegver.sibling.base.FormatException.require;

import java.io.IOException;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.Oids;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.issuer.CaHttp.Calls;
import org.kegver.web.internal.issuer.CaHttp.DefiniteFailure;
import org.kegver.web.internal.issuer.OutsideOrders.Progress;

/**
 * A CA in another program. A subclass only makes the calls to sign, to search and to revoke.
 *
 * <p>Each call to sign issues a new certificate, so a retry first searches for one that an earlier
 * try may have got, and waits while the CA may still be at work on that try. A certificate that
 * exceeds its request is revoked.
 */
public abstract class OutsideIssuer implements Issuer {
  private static final Duration APPROVAL_POLL = Duration.ofMinutes(1);
  private static final Duration BOOKKEEPING = Duration.ofSeconds(10);

  /** What the CA made of a call to sign. */
  sealed interface Outcome {}

  /** A certificate, not yet checked. */
  record Made(Certificate certificate) implements Outcome {}

  /** The request waits for an approval, whose number the next try is given. */
  record AwaitsApproval(Optional<Long> number) implements Outcome {}

  /** The CA will never sign this request. */
  record Denied(CaHttp.Reply reply) implements Outcome {}

  private final OutsideSettings settings;
  private final CaHttp http;
  private final OutsideOrders orders;
  private final Clock clock;
  private final String caFile;
  private final List<X509Certificate> clientCas;
  private final List<Certificate> cas;

  OutsideIssuer(
      OutsideSettings settings, CaHttp http, DataFolder folder, OutsideOrders orders, Clock clock) {
    this.settings = settings;
    this.http = http;
    this.orders = orders;
    this.clock = clock;
    this.caFile = settings.issuerName() + "-ca.pem";
    this.clientCas = folder.read(caFile, Pki::certificates);
    this.cas = folder.read(caFile, Certificate::readAll);
  }

  /**
   * Asks the CA to sign. After any IOException but a {@link DefiniteFailure}, the CA is taken to be
   * still at work.
   */
  abstract Outcome sign(Calls calls, Order order, Optional<Long> approval) throws IOException;

  /** A certificate in force for the order's key that no other order has had. */
  abstract Optional<Certificate> search(Calls calls, Order order) throws IOException;

  abstract void revoke(Calls calls, Certificate certificate, RevocationReason reason)
      throws IOException;

  /** Returns once the CA has revoked the certificate. Doing so twice is no error. */
  public final void revoke(Certificate certificate, RevocationReason reason) throws IOException {
    revoke(http.begin(), certificate, reason);
  }

  @Override
  public final String name() {
    return settings.issuerName();
  }

  @Override
  public final List<X509Certificate> clientCas() {
    return clientCas;
  }

  @Override
  public final Duration longestAnswer() {
    return settings.timeout().plus(BOOKKEEPING);
  }

  @Override
  public final Answer issue(Order order) {
    Calls calls = http.begin();
    try {
      Progress progress = orders.get(order.enrollment());
      // The time is taken before the search, which could else just miss a late certificate.
      boolean atWork =
          progress
              .unansweredSince()
              .filter(sent -> clock.instant().isBefore(sent.plus(settings.settle())))
              .isPresent();
      Optional<Certificate> earlier = order.again() ? search(calls, order) : Optional.empty();
      if (earlier.isPresent()) {
        return deliver(calls, order, earlier.orElseThrow());
      }
      if (atWork) {
        return new Unavailable(settings.title() + " may still be at work on an earlier try.");
      }
      OutsideCertificateCheck.checkRequest(order.request());
      return ask(calls, order, progress.approval());
    } catch (FormatException e) {
      orders.set(order.enrollment(), Progress.NONE);
      return new Refused(
          "The request was not sent to " + settings.title() + ": " + e.getMessage() + ".");
    } catch (IOException e) {
      return new Unavailable(Text.sentence(String.valueOf(e.getMessage())));
    }
  }

  /** Marks the call as unanswered before it is sent, so that the mark outlives a crash. */
  private Answer ask(Calls calls, Order order, Optional<Long> approval) throws IOException {
    orders.set(order.enrollment(), new Progress(Optional.of(clock.instant()), approval));
    Outcome outcome;
    try {
      outcome = sign(calls, order, approval);
    } catch (DefiniteFailure e) {
      orders.set(order.enrollment(), new Progress(Optional.empty(), approval));
      throw e;
    }
    if (outcome instanceof Made made) {
      return deliver(calls, order, made.certificate());
    }
    if (outcome instanceof AwaitsApproval waiting) {
      orders.set(order.enrollment(), new Progress(Optional.empty(), approval.or(waiting::number)));
      return new Pending(
          "The request waits for an approval in " + settings.title() + ".", APPROVAL_POLL);
    }
    orders.set(order.enrollment(), Progress.NONE);
    return new Refused(
        settings.title() + " refused: " + ((Denied) outcome).reply().describe() + ".");
  }

  private Answer deliver(Calls calls, Order order, Certificate certificate) {
    orders.set(order.enrollment(), Progress.NONE);
    String unusable =
        settings.title() + "'s certificate " + certificate.serialHex() + " cannot be used: ";
    if (!order.isFor(certificate)) {
      // It may be someone else's, so it is not revoked.
      return new Refused(unusable + "it is for another key.");
    }
    try {
      OutsideCertificateCheck.check(certificate, order.request());
      require(
          order.receipt().isPresent() || !certificate.extensions().has(Oids.RECEIPT),
          "it has a Receipt, although its key is not verified");
      List<Bytes> chain =
          OutsideCertificateCheck.chain(certificate, cas).stream()
              .map(Certificate::encoded)
              .toList();
      require(!chain.isEmpty(), "no CA of " + caFile + " has signed it");
      return new Issued(certificate.encoded(), chain);
    } catch (FormatException e) {
      return new Refused(unusable + e.getMessage() + ". " + withdraw(calls, certificate));
    }
  }

  private String withdraw(Calls calls, Certificate certificate) {
    try {
      revoke(calls, certificate, RevocationReason.CESSATION_OF_OPERATION);
      return "It has been revoked.";
    } catch (IOException e) {
      return "An administrator must revoke it, since " + e.getMessage() + ".";
    }
  }
}
