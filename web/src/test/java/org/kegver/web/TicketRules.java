package org.kegver.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.kegver.Prover;
import org.kegver.TestCa;
import org.kegver.Ticket;
import org.kegver.web.TestService.Code;
import org.kegver.web.TestService.Enrolled;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Section 5 of the protocol, on any database. */
interface TicketRules {
  int MAX_ATTEMPT = 10;

  TestService service();

  @Test
  default void aTicketIsInTheLedgerWhenItArrives() {
    Code code = service().newCode();
    Reply reply = Calls.ticket(service().as(code), service().prover(code.name())).assertStatus(201);

    Ticket ticket = Ticket.read(reply.bytes());
    assertThat(ticket.isSignedFor(TestCa.parameters())).isTrue();
    assertThat(Calls.rows(service(), "ticket", ticket.binding()))
        .singleElement()
        .asString()
        .contains(code.requester());
  }

  @Test
  default void noTicketLeavesIfItCannotBeStored() {
    Code code = service().newCode();
    Client client = service().as(code);
    Ticket.Request request = service().prover(code.name()).commit().ticketRequest();
    JdbcClient db = service().bean(JdbcClient.class);
    db.sql(
            "alter table tickets add constraint broken check (binding <> '"
                + request.binding()
                + "')")
        .update();
    try {
      Reply reply = client.post(Calls.TICKETS, request.pem()).assertProblem(503, "cannot-record");
      assertThat(reply.header("Retry-After")).isNotEmpty();
      assertThat(Calls.rows(service(), "ticket", request.binding())).isEmpty();
    } finally {
      db.sql("alter table tickets drop constraint broken").update();
    }
    assertThat(Ticket.read(client.post(Calls.TICKETS, request.pem()).bytes()).attempt()).isOne();
  }

  @Test
  default void aBindingIsAnsweredOnceWhoeverRacesForIt() {
    String name = "race.example.org";
    List<Code> codes = List.of(service().newCode(name, 1), service().newCode(name, 1));
    Ticket.Request request = service().prover(name).commit().ticketRequest();

    List<Reply> replies =
        Calls.race(12, i -> service().as(codes.get(i % 2)).post(Calls.TICKETS, request.pem()));

    Calls.assertWinners(replies, 1, 409, "binding-seen");
    assertThat(Calls.rows(service(), "ticket", request.binding())).hasSize(1);
  }

  @Test
  default void aTicketServesOnlyItsRequester() {
    Code owner = service().newCode();
    Code other = service().newCode(owner.name(), 1);
    Prover.Result result = service().request(owner);

    Reply refused =
        Calls.enroll(service().as(other), result).assertProblem(403, "ticket-not-yours");

    assertThat(refused.field("verdict")).isEqualTo("ok");
    assertThat(Calls.decision(service(), refused).flagged()).isTrue();
    service().enroll(owner, result);
  }

  @Test
  default void aWellSignedTicketThatTheServiceNeverGaveIsRefused() {
    Code code = service().newCode();
    Prover.Pending pending = service().prover(code.name()).commit();
    // Its binding is known, so only the ticket itself tells the two apart.
    service().as(code).post(Calls.TICKETS, pending.ticketRequest().pem()).assertStatus(201);
    Ticket minted = TestCa.ticket(pending.ticketRequest(), Instant.now(), 1);

    Calls.enroll(service().as(code), pending.finish(minted)).assertProblem(403, "ticket-not-yours");
  }

  @Test
  default void attemptsAreCountedUnderARaceAndAnAdministratorResetsThem() {
    Code code = service().newCode();
    Client client = service().as(code);
    Prover prover = service().prover(code.name());

    List<Reply> replies = Calls.race(MAX_ATTEMPT + 3, i -> Calls.ticket(client, prover));

    Calls.assertWinners(replies, MAX_ATTEMPT, 403, "too-many-attempts");
    assertThat(replies)
        .filteredOn(reply -> reply.status() == 201)
        .map(reply -> Ticket.read(reply.bytes()).attempt())
        .containsExactlyInAnyOrderElementsOf(
            IntStream.rangeClosed(1, MAX_ATTEMPT).boxed().toList());
    service()
        .admin()
        .post("/api/v1/admin/requesters/" + code.requester() + "/reset-attempts", "")
        .assertStatus(204);
    assertThat(nextAttempt(client, prover)).isOne();
    assertThat(Calls.rows(service(), "action", code.requester()))
        .last()
        .asString()
        .contains("reset-attempts");
  }

  @Test
  default void aNewKeyResetsTheCountButARenewalDoesNot() {
    Enrolled first = service().enroll();
    Client client = service().as(first);
    Prover prover = service().prover(first.code().name());
    assertThat(nextAttempt(client, prover)).isOne();

    client.post(Calls.ENROLLMENTS, Calls.plain(first)).assertStatus(201);
    assertThat(nextAttempt(client, prover)).isEqualTo(2);
    Calls.enroll(client, first.result());
    assertThat(nextAttempt(client, prover)).isEqualTo(3);
  }

  @Test
  default void anOldTicketIsRefused() {
    Enrolled first = service().enroll();
    Client client = service().as(first);
    Prover.Result result = TestService.request(client, service().prover(first.code().name()));
    service().clock().advance(Duration.ofDays(31));

    Reply reply = Calls.enroll(client, result).assertProblem(422, "not-verified");

    assertThat(reply.field("verdict")).isEqualTo("ticket-not-current");
  }

  @Test
  default void anOfflineTranscriptIsRefusedByDefault() {
    Code code = service().newCode();
    Reply reply = Calls.enroll(service().as(code), service().prover(code.name()).proveOffline());

    assertThat(reply.assertProblem(422, "not-verified").field("verdict"))
        .isEqualTo("ticket-required");
  }

  private static int nextAttempt(Client client, Prover prover) {
    return Ticket.read(Calls.ticket(client, prover).assertStatus(201).bytes()).attempt();
  }
}
