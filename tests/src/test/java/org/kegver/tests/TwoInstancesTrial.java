package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.Prover;
import org.kegver.TestCa;
import org.kegver.Ticket;
import org.kegver.web.Client;
import org.kegver.web.Reply;
import org.kegver.web.TestPostgres;
import tools.jackson.databind.JsonNode;

/** Two processes on one PostgreSQL, with 32 clients that race for each binding and each code. */
class TwoInstancesTrial {
  private static final int CLIENTS = 32;
  private static final int ROUNDS = 50;
  private static final int USES = 10;

  @Test
  @Timeout(value = 60, unit = TimeUnit.MINUTES)
  void noBindingTwiceNoCodePastItsLimitAndOneChain(@TempDir Path folder) throws Exception {
    try (TestPostgres postgres = TestPostgres.start()) {
      String[] settings = Load.unthrottled("--spring.datasource.url=" + postgres.newDatabase());
      try (Server first = Server.start(folder.resolve("first"), settings);
          Server second =
              Server.start(
                  Load.copy(folder.resolve("first"), folder.resolve("second")), settings)) {
        List<Load.Code> codes = Load.codes(first, ROUNDS, USES);
        List<String> certificates = new ArrayList<>();
        for (Load.Code code : codes) {
          List<Client> both = List.of(Load.client(first, code), Load.client(second, code));
          Prover prover = Load.prover(TestCa.parameters(), "ec-p256", code);
          raceForOneBinding(both, prover);
          certificates.addAll(raceForOneCode(both, prover));
        }

        Map<String, List<JsonNode>> ledger = Load.ledger(second);
        assertThat(Load.column(ledger.get("ticket"), "binding"))
            .hasSize(ROUNDS * (CLIENTS + 1))
            .doesNotHaveDuplicates();
        assertThat(Load.column(ledger.get("certificate"), "certificate"))
            .containsExactlyInAnyOrderElementsOf(certificates);
        Load.verifyLedger(first, folder);
        Load.print(
            "%d bindings, each sent by %d clients at once: one ticket each%n%d codes of %d uses,"
                + " each tried by %d clients at once: %d certificates%nledger verify: %s",
            ROUNDS,
            CLIENTS,
            ROUNDS,
            USES,
            CLIENTS,
            certificates.size(),
            Load.verifyLedger(second, folder));
      }
    }
  }

  private static void raceForOneBinding(List<Client> both, Prover prover) {
    String wish = prover.commit().ticketRequest().pem();
    winners(race(i -> both.get(i % 2).post(Load.TICKETS, wish)), 1, 409, "binding-seen");
  }

  /** Each client gets its ticket from one instance, and enrolls at the other. */
  private static List<String> raceForOneCode(List<Client> both, Prover prover) {
    List<Prover.Pending> shares = Stream.generate(prover::commit).limit(CLIENTS).toList();
    List<Ticket> tickets =
        race(i -> both.get(i % 2).post(Load.TICKETS, shares.get(i).ticketRequest().pem())).stream()
            .map(reply -> Ticket.read(reply.assertStatus(201).bytes()))
            .toList();
    assertThat(tickets).map(Ticket::attempt).doesNotHaveDuplicates();
    List<byte[]> requests =
        Load.each(CLIENTS, 2, i -> shares.get(i).finish(tickets.get(i)).request());
    List<Reply> replies = race(i -> both.get((i + 1) % 2).post(Load.ENROLLMENTS, requests.get(i)));
    return winners(replies, USES, 403, "code-used-up").stream().map(Load::certificate).toList();
  }

  private static List<Reply> race(IntFunction<Reply> call) {
    Phaser start = new Phaser(CLIENTS);
    return Load.each(
        CLIENTS,
        CLIENTS,
        i -> {
          start.arriveAndAwaitAdvance();
          return call.apply(i);
        });
  }

  private static List<Reply> winners(List<Reply> replies, int count, int status, String code) {
    Map<Boolean, List<Reply>> won =
        replies.stream().collect(Collectors.partitioningBy(reply -> reply.status() == 201));
    won.get(false).forEach(reply -> reply.assertProblem(status, code));
    assertThat(won.get(true)).hasSize(count);
    return won.get(true);
  }
}
