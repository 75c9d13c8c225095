package org.kegver.web.internal.enroll;

import java.util.Optional;
import org.kegver.Report;
import org.kegver.Ticket;
import org.kegver.Verdict;
import org.kegver.ca.sibling.Ruling;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.pkix.Names;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.protocol.Transcript;
import org.kegver.web.internal.requester.Caller;

/**
 * A request that has been through the gate's checks, and awaits those of {@link Admission}.
 *
 * @param caller empty if another CA has vouched for the names and will issue
 * @param ticket that of a transcript that verified
 */
record Submission(Route route, Optional<Caller> caller, Ruling ruling, Optional<Ticket> ticket) {
  /** Decodes the ticket here, so that no write has to while it holds the ledger's lock. */
  static Submission of(Route route, Optional<Caller> caller, Ruling ruling) {
    Optional<Ticket> ticket =
        ruling.report().orElseThrow().isOk()
            ? ruling.request().flatMap(Transcript::of).flatMap(Transcript::ticket)
            : Optional.empty();
    return new Submission(route, caller, ruling, ticket);
  }

  Optional<Request> request() {
    return ruling.request();
  }

  Report report() {
    return ruling.report().orElseThrow();
  }

  Names names() {
    return request().map(Names::of).orElse(Names.NONE);
  }

  /** Whether the request is readable and is signed by its own key. */
  boolean isSigned() {
    return request().isPresent() && report().verdict() != Verdict.BAD_REQUEST_SIGNATURE;
  }

  boolean isPlain() {
    return report().verdict() == Verdict.NO_TRANSCRIPT;
  }

  Optional<String> requestHash() {
    return request().map(Request::encoded).map(Bytes::sha256).map(Bytes::hex);
  }
}
