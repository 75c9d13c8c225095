package org.kegver.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.Parameters;
import org.kegver.Prover;
import org.kegver.Ticket;
import org.kegver.Verifier;
import org.kegver.web.Client;
import org.kegver.web.Reply;

/**
 * Enrollments a second against the bare verifier's rate, for the same rsa-2048 requests in the
 * 3072-bit group. The clients run on the service's cores, which counts against the service.
 */
class ThroughputTrial {
  private static final int REQUESTS = Integer.getInteger("kegver.trial.requests", 200);
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final int CLIENTS = 4 * CORES;

  @Test
  @Timeout(value = 120, unit = TimeUnit.MINUTES)
  void enrollmentsASecond(@TempDir Path folder) throws Exception {
    // The fixture's own options would keep the optimizing compiler off.
    try (Server server =
        Server.start(
            Map.of("JAVA_OPTS", ""),
            folder.resolve("data"),
            Load.unthrottled("--kegver.limits.queue=" + CLIENTS))) {
      server.admin("/api/v1/admin/parameters", "");
      Parameters parameters =
          Parameters.read(server.admin("/api/v1/parameters/current").body().getBytes(UTF_8));
      assertThat(parameters.groupBits()).isEqualTo(3072);
      // This checks the setup proof, which each client would otherwise do at once.
      Prover.of(parameters);
      List<Load.Code> codes = Load.codes(server, REQUESTS, 1000);
      IntFunction<Client> client = i -> Load.client(server, codes.get(i % REQUESTS));
      Load.each(
          5 * REQUESTS,
          CLIENTS,
          i ->
              warmUp(client.apply(i), Load.prover(parameters, "ec-p256", codes.get(i % REQUESTS))));

      List<Prover.Pending> shares =
          Load.each(
              REQUESTS, CORES, i -> Load.prover(parameters, "rsa-2048", codes.get(i)).commit());
      Timed<Reply> tickets =
          timed(
              CLIENTS,
              i ->
                  client
                      .apply(i)
                      .post(Load.TICKETS, shares.get(i).ticketRequest().pem())
                      .assertStatus(201));
      List<byte[]> requests =
          Load.each(
              REQUESTS,
              CORES,
              i -> shares.get(i).finish(Ticket.read(tickets.results().get(i).bytes())).request());

      Verifier verifier = Verifier.of(parameters);
      IntFunction<Object> bare = i -> assertThat(verifier.verify(requests.get(i)).isOk()).isTrue();
      // This compiles the service's verifier; proving has done that for the bare one.
      timed(
          CLIENTS, i -> client.apply(i).post("/api/v1/verify", requests.get(i)).assertStatus(200));
      double before = timed(CORES, bare).seconds();
      double enrolling =
          timed(
                  CLIENTS,
                  i -> client.apply(i).post(Load.ENROLLMENTS, requests.get(i)).assertStatus(201))
              .seconds();
      double after = timed(CORES, bare).seconds();

      double best = Math.min(before, after);
      double whole = enrolling + tickets.seconds();
      Load.print("%d requests, %d cores, %d clients, H2", REQUESTS, CORES, CLIENTS);
      Load.print(
          "bare verifier:            %.1f/s before, %.1f/s after; ratios are to the faster",
          REQUESTS / before, REQUESTS / after);
      Load.print(
          "enrollments alone:        %.1f/s, ratio %.2f", REQUESTS / enrolling, best / enrolling);
      Load.print("enrollments with tickets: %.1f/s, ratio %.2f", REQUESTS / whole, best / whole);
    }
  }

  private record Timed<T>(List<T> results, double seconds) {}

  private static <T> Timed<T> timed(int threads, IntFunction<T> work) {
    long start = System.nanoTime();
    List<T> results = Load.each(REQUESTS, threads, work);
    return new Timed<>(results, (System.nanoTime() - start) / 1e9);
  }

  private static Reply warmUp(Client client, Prover prover) {
    Prover.Pending pending = prover.commit();
    Reply ticket = client.post(Load.TICKETS, pending.ticketRequest().pem()).assertStatus(201);
    return client
        .post(Load.ENROLLMENTS, pending.finish(Ticket.read(ticket.bytes())).request())
        .assertStatus(201);
  }
}
