package org.kegver.cli.internal.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Set;
import org.kegver.Parameters;
import org.kegver.Prover;
import org.kegver.Ticket;
import org.kegver.cli.internal.remote.Answer;
import org.kegver.cli.internal.remote.Client;
import org.kegver.cli.internal.remote.RefusedException;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.protocols.sibling.failure.PeerException;

/** A new share, and the service's ticket for it. */
record TicketedShare(Parameters parameters, Prover.Pending share, Ticket ticket) {
  /** Each lost ticket counts against the requester's attempts, so this gives up early. */
  private static final int MAX_SHARES = 3;

  private static final Set<String> BEGIN_AGAIN = Set.of("binding-seen", "parameters-not-current");

  /** A share whose ticket is lost is dropped, as section 5 of the protocol demands. */
  static TicketedShare fetch(Shell shell, Client client, KeyOptions options) {
    for (int shares = 1; ; shares++) {
      Answer current = client.get("/api/v1/parameters/current");
      Parameters parameters = options.pinned(current.read(Parameters::read));
      Prover checked = current.read(file -> new CheckedParameters(shell).prover(parameters));
      Prover.Pending share = options.apply(shell, checked).commit();
      try {
        return new TicketedShare(parameters, share, ask(client, parameters, share.ticketRequest()));
      } catch (PeerException e) {
        if (!e.isAnswerLost() || shares == MAX_SHARES) {
          throw e;
        }
      } catch (RefusedException e) {
        if (!BEGIN_AGAIN.contains(e.code()) || shares == MAX_SHARES) {
          throw e;
        }
      }
    }
  }

  private static Ticket ask(Client client, Parameters parameters, Ticket.Request request) {
    Ticket ticket =
        client
            .post("/api/v1/tickets", "application/x-pem-file", request.pem().getBytes(UTF_8))
            .read(Ticket::read);
    if (!ticket.isSignedFor(parameters) || !ticket.binding().equals(request.binding())) {
      throw client.peer().failure("sent a ticket that is not the CA's answer to this share");
    }
    return ticket;
  }
}
