package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.Prover;
import org.kegver.TestCa;
import org.kegver.Ticket;
import org.kegver.web.Client;
import org.kegver.web.Reply;
import tools.jackson.databind.JsonNode;

/** Kills the service under load, and checks that nothing that a client received is lost. */
class CrashTrial {
  private static final int KILLS = Integer.getInteger("kegver.trial.kills", 20);
  private static final int CLIENTS = 8;
  private static final int LONGEST_LIFE_MILLIS = 3000;

  private final Queue<String> tickets = new ConcurrentLinkedQueue<>();
  private final Queue<String> certificates = new ConcurrentLinkedQueue<>();
  private final AtomicInteger cutOff = new AtomicInteger();
  private final AtomicInteger recovered = new AtomicInteger();

  /** For each client, the request that has had no certificate yet. */
  private final Map<Load.Code, Prover.Result> unanswered = new ConcurrentHashMap<>();

  @Test
  @Timeout(value = 60, unit = TimeUnit.MINUTES)
  void everyCertificateThatAClientReceivedIsInTheLedger(@TempDir Path folder) throws Exception {
    Path data = folder.resolve("data");
    long seed = Long.getLong("kegver.trial.seed", System.nanoTime());
    // This checks the setup proof, which each client would otherwise do at once.
    Prover.of(TestCa.parameters());
    Random random = new Random(seed);
    List<Load.Code> codes = new ArrayList<>();
    for (int kill = 1; kill <= KILLS; kill++) {
      CompletableFuture<?> load;
      try (Server server = Server.start(data, Load.unthrottled())) {
        if (codes.isEmpty()) {
          codes.addAll(Load.codes(server, CLIENTS, 1_000_000));
        }
        int warm = certificates.size() + CLIENTS;
        load =
            CompletableFuture.runAsync(
                () -> Load.each(CLIENTS, CLIENTS, i -> enrollUntilCutOff(server, codes.get(i))));
        while (certificates.size() < warm && !load.isDone()) {
          Thread.sleep(5);
        }
        Thread.sleep(random.nextInt(LONGEST_LIFE_MILLIS));
      }
      load.join();
      Load.print("kill %d: %d certificates so far", kill, certificates.size());
    }

    try (Server server = Server.start(data, Load.unthrottled())) {
      List.copyOf(unanswered.keySet()).forEach(code -> finish(Load.client(server, code), code));
      Map<String, List<JsonNode>> ledger = Load.ledger(server);
      assertThat(Load.column(ledger.get("ticket"), "binding"))
          .doesNotHaveDuplicates()
          .containsAll(tickets);
      // Equal, so nothing was lost, and no retry was given a second certificate.
      assertThat(Load.column(ledger.get("certificate"), "certificate").stream().sorted().toList())
          .isEqualTo(certificates.stream().sorted().toList());
      Load.print(
          "seed %d: %d kills cut off %d enrollments, of which %d were already recorded; all %d"
              + " certificates and %d tickets received are in the ledger%nledger verify: %s",
          seed,
          KILLS,
          cutOff.get(),
          recovered.get(),
          certificates.size(),
          tickets.size(),
          Load.verifyLedger(server, folder));
    }
  }

  private boolean enrollUntilCutOff(Server server, Load.Code code) {
    Client client = Load.client(server, code);
    Prover prover = Load.prover(TestCa.parameters(), "ec-p256", code);
    try {
      while (true) {
        if (!unanswered.containsKey(code)) {
          Prover.Pending pending = prover.commit();
          Ticket ticket =
              Ticket.read(
                  client
                      .post(Load.TICKETS, pending.ticketRequest().pem())
                      .assertStatus(201)
                      .bytes());
          tickets.add(ticket.binding());
          unanswered.put(code, pending.finish(ticket));
        }
        finish(client, code);
      }
    } catch (UncheckedIOException killed) {
      cutOff.addAndGet(unanswered.containsKey(code) ? 1 : 0);
      return true;
    }
  }

  private void finish(Client client, Load.Code code) {
    byte[] request = unanswered.get(code).request();
    Reply reply = client.post(Load.ENROLLMENTS, request);
    // The killed process may hold the lease on this decision for a few seconds more.
    for (int tries = 0; reply.status() == 202 && tries < 100; tries++) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(250));
      reply = client.post(Load.ENROLLMENTS, request);
    }
    assertThat(reply.status()).as("%s", reply).isIn(200, 201);
    recovered.addAndGet(reply.status() == 200 ? 1 : 0);
    certificates.add(Load.certificate(reply));
    unanswered.remove(code);
  }
}
