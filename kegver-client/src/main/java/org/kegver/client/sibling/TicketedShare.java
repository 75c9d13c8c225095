package org.kegver.client.sibling;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.kegver.Parameters;
import org.kegver.Prover;
import org.kegver.Ticket;

/** A new share, and the service's ticket for it. */
record TicketedShare(Parameters parameters, Prover checked, Prover.Pending share, Ticket ticket) {
  /** Each lost ticket counts against the requester's attempts, so this gives up early. */
  private static final int MAX_SHARES = 3;

  private static final Set<String> BEGIN_AGAIN = Set.of("binding-seen", "parameters-not-current");

  /** A share whose ticket is lost is dropped, as section 5 of the protocol demands. */
  static TicketedShare fetch(HttpsCaller client, KeyChoices choices) {
    for (int shares = 1; ; shares++) {
      ServiceAnswer current = parameters(client, choices.fingerprint());
      Parameters parameters = choices.pinned(current.read(Parameters::read));
      // A bad setup proof is reported as the service's failure, and a bad name as the caller's.
      Prover checked = current.read(file -> KeyChoices.checkedProver(client.context(), parameters));
      Prover.Pending share = choices.applyTo(checked).commit();
      try {
        return new TicketedShare(
            parameters, checked, share, ask(client, parameters, share.ticketRequest()));
      } catch (ServiceException.Failed e) {
        if (!e.isAnswerLost() || shares == MAX_SHARES) {
          throw e;
        }
      } catch (ServiceException.Refused e) {
        if (!BEGIN_AGAIN.contains(e.code) || shares == MAX_SHARES) {
          throw e;
        }
      }
    }
  }

  /** A pinned set gives tickets until it expires, even once another is current. */
  private static ServiceAnswer parameters(HttpsCaller client, @Nullable String fingerprint) {
    if (fingerprint != null) {
      try {
        return client.get("/api/v1/parameters/" + fingerprint);
      } catch (ServiceException.Refused e) {
        // For an unknown set, the caller's error names the current one.
        if (e.status != 404) {
          throw e;
        }
      }
    }
    return client.get("/api/v1/parameters/current");
  }

  private static Ticket ask(HttpsCaller client, Parameters parameters, Ticket.Request request) {
    Ticket ticket =
        client.post("/api/v1/tickets", "application/x-pem-file", request.pem()).read(Ticket::read);
    if (!ticket.isSignedFor(parameters) || !ticket.binding().equals(request.binding())) {
      throw client.service().failure("sent a ticket that is not the CA's answer to this share");
    }
    return ticket;
  }
}
