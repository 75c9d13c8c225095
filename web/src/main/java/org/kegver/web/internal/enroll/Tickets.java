package org.kegver.web.internal.enroll;

import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.Ticket;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.protocol.ProtocolFields;
import org.kegver.web.internal.Columns;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.params.ParameterSets;
import org.kegver.web.internal.requester.Caller;
import org.kegver.web.internal.requester.Requester;
import org.kegver.web.internal.requester.Requesters;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The CA's side of the protocol's section 5. A ticket is durable before it is returned. */
@Component
public record Tickets(
    JdbcClient db,
    Ledger ledger,
    ParameterSets sets,
    Requesters requesters,
    PolicySettings policy,
    MeterRegistry metrics,
    RenewalLines lines,
    RequesterProfiles profiles) {
  private static final Logger LOG = LoggerFactory.getLogger(Tickets.class);

  /**
   * Who was given a ticket, and whether for its code.
   *
   * @param clientKey the hash of the key whose certificate asked for it
   */
  record Holder(String requesterId, boolean byCode, Optional<String> clientKey) {}

  public Ticket issue(Caller caller, byte[] file) {
    String outcome = "error";
    try {
      Ticket.Request request = Ticket.Request.read(file);
      ledger.requireNoStop();
      checkWish(caller, request);
      Ticket ticket = ledger.write(writer -> issue(writer, caller, request));
      outcome = "issued";
      return ticket;
    } catch (InputException e) {
      outcome = "bad-input";
      throw Refusal.badInput(Text.sentence(e.getMessage()));
    } catch (Refusal refusal) {
      outcome = refusal.code();
      LOG.atInfo()
          .addKeyValue("requester", caller.requesterId())
          .addKeyValue("outcome", outcome)
          .log("refused a ticket");
      throw refusal;
    } finally {
      metrics.counter("kegver.tickets", "outcome", outcome).increment();
    }
  }

  /** The ticket's holder, if the service issued this ticket. A valid signature is not enough. */
  Optional<Holder> holder(Ticket ticket) {
    return db.sql(
            "select requester_id, by_code, key_hash from tickets left join ticket_clients on ticket_clients.binding = tickets.binding"
                + " where tickets.binding = ? and ticket_hash = ?")
        .params(ticket.binding(), hash(ticket))
        .query(
            (row, number) ->
                new Holder(row.getString(1), row.getBoolean(2), new Columns(row).text("key_hash")))
        .optional();
  }

  /** Whether a restore has ended this ticket. One that the restore lost is known by its time. */
  boolean isEnded(Ticket ticket) {
    return db.sql(
                "select count(*) from ticket_ends left join tickets on binding = ? and ticket_hash = ?"
                    + " where tickets.seq < ticket_ends.seq or (tickets.seq is null and ended_at >= ?)")
            .params(ticket.binding(), hash(ticket), ticket.issuedAt().toEpochMilli())
            .query(Long.class)
            .single()
        > 0;
  }

  private void checkWish(Caller caller, Ticket.Request request) {
    Optional<String> excess = caller.grant().excess(ProtocolFields.names(request));
    if (excess.isPresent()) {
      throw Objection.forbidden("names-not-allowed", excess.orElseThrow()).refusal();
    }
    if (!policy.keyTypes().contains(request.keyType())) {
      throw Objection.unfit(
              "key-not-allowed",
              "The policy allows only " + policy.keyTypes().stream().sorted().toList() + ".")
          .refusal();
    }
    Optional<Objection> objection =
        profiles.toRequest(
            caller.requesterId(), Optional.of(request.keyType()), ProtocolFields.names(request));
    if (objection.isPresent()) {
      throw objection.orElseThrow().refusal();
    }
  }

  private Ticket issue(Ledger.Writer writer, Caller caller, Ticket.Request request) {
    Requester requester = requesters.get(caller.requesterId());
    Optional<Objection> objection =
        Objection.to(requester, caller.usesCode(), writer.now())
            .or(() -> lines.toCredential(caller))
            .or(() -> lines.toWorkloadKey(requester.id(), writer.now()))
            .or(() -> caller.clientKey().flatMap(key -> lines.toNewKey(key, writer.now())));
    if (objection.isPresent()) {
      throw objection.orElseThrow().refusal();
    }
    ParameterSets.Stored set =
        sets.givingTickets(request.parametersFingerprint(), writer.now())
            .orElseThrow(
                () ->
                    Objection.unfit(
                            "parameters-not-current",
                            "The CA gives no tickets for these parameters. Begin again with its current ones.")
                        .refusal());
    if (requester.attempts() >= policy.maxAttempt()) {
      throw Objection.forbidden(
              "too-many-attempts",
              "This requester has had "
                  + Text.count(requester.attempts(), "ticket")
                  + " since its last new key was certified. An administrator can reset the count.")
          .refusal();
    }
    int attempt = requester.attempts() + 1;
    Ticket ticket = sign(set, request, attempt);
    writer.append(
        new LedgerRow.NewTicket(
            requester.id(),
            ticket.binding(),
            attempt,
            caller.clientKey(),
            request.pem(),
            ticket.pem()));
    return ticket;
  }

  /** Signs a ticket. It is released only if the transaction that stores its binding commits. */
  private Ticket sign(ParameterSets.Stored set, Ticket.Request request, int attempt) {
    Ticket.Bindings unseen =
        binding ->
            db.sql("select seq from tickets where binding = ?")
                .param(binding)
                .query(Long.class)
                .optional()
                .isEmpty();
    try {
      return sets.issuer(set)
          .issue(request, attempt, unseen)
          .orElseThrow(
              () ->
                  new Refusal(
                      HttpStatus.CONFLICT,
                      "binding-seen",
                      "This ticket request was answered before. Begin again with a new share."));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String hash(Ticket ticket) {
    return Bytes.utf8(ticket.pem()).sha256().hex();
  }
}
