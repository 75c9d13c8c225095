package org.kegver.tests;

import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.Prover;
import org.kegver.TestCa;
import org.kegver.Ticket;
import org.kegver.web.Client;
import org.kegver.web.TestPostgres;

/**
 * Enrollments of ec-p256 keys a second, for one instance and for two, on a PostgreSQL to which each
 * round trip takes 2 ms longer. It counts the round trips under the ledger's lock, which no two
 * writes can make at once.
 */
class PostgresThroughputTrial {
  private static final int REQUESTS = Integer.getInteger("kegver.trial.requests", 128);
  private static final int CLIENTS = 32;
  private static final int MILLIS_EACH_WAY = 1;

  /**
   * PostgreSQL's ReadyForQuery inside a transaction. Each such answer is followed by one more trip
   * under the lock, of which the last is the commit.
   */
  private static final byte[] IN_TRANSACTION = {'Z', 0, 0, 0, 5, 'T'};

  private final AtomicLong lockedTrips = new AtomicLong();

  /** A stage of the load, with its round trips under the lock for each request. */
  private record Stage(double seconds, double trips) {}

  private record Measured(Stage tickets, Stage enrollments) {
    void print(String instances) {
      Load.print(
          "ec-p256 on PostgreSQL with 2 ms of delay, %s: %.1f enrollments/s, with tickets %.1f/s;"
              + " round trips under the lock: %.1f for an enrollment, %.1f for a ticket (%d clients)",
          instances,
          REQUESTS / enrollments.seconds(),
          REQUESTS / (enrollments.seconds() + tickets.seconds()),
          enrollments.trips(),
          tickets.trips(),
          CLIENTS);
    }
  }

  @Test
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void enrollmentsASecond(@TempDir Path folder) throws Exception {
    try (TestPostgres postgres = TestPostgres.start()) {
      String url = postgres.newDatabase();
      int port = URI.create(url.substring("jdbc:".length())).getPort();
      try (DelayLine line = new DelayLine(0, port, MILLIS_EACH_WAY, this::count)) {
        String[] settings =
            Load.unthrottled(
                "--spring.datasource.url=" + url.replace(":" + port, ":" + line.port()),
                "--kegver.limits.queue=" + CLIENTS);
        Path data = folder.resolve("first");
        try (Server first = Server.start(data, settings)) {
          List<Load.Code> codes = Load.codes(first, CLIENTS, 4 * REQUESTS);
          warmAndMeasure(List.of(first), codes).print("one instance");
          try (Server second = Server.start(Load.copy(data, folder.resolve("second")), settings)) {
            warmAndMeasure(List.of(first, second), codes).print("two instances");
          }
          Load.verifyLedger(first, folder);
        }
      }
    }
  }

  private Measured warmAndMeasure(List<Server> servers, List<Load.Code> codes) {
    measure(servers, codes, REQUESTS / 2);
    return measure(servers, codes, REQUESTS);
  }

  /** The keys are made between the two stages, so that the clients take little of the cores. */
  private Measured measure(List<Server> servers, List<Load.Code> codes, int count) {
    IntFunction<Client> client =
        i -> Load.client(servers.get(i % servers.size()), codes.get(i % CLIENTS));
    List<Prover.Pending> shares =
        Load.each(
            count,
            1,
            i -> Load.prover(TestCa.parameters(), "ec-p256", codes.get(i % CLIENTS)).commit());
    byte[][] answers = new byte[count][];
    Stage tickets =
        stage(
            count,
            i ->
                answers[i] =
                    client
                        .apply(i)
                        .post(Load.TICKETS, shares.get(i).ticketRequest().pem())
                        .assertStatus(201)
                        .bytes());
    List<byte[]> requests =
        Load.each(count, 2, i -> shares.get(i).finish(Ticket.read(answers[i])).request());
    return new Measured(
        tickets,
        stage(
            count, i -> client.apply(i).post(Load.ENROLLMENTS, requests.get(i)).assertStatus(201)));
  }

  private Stage stage(int count, IntFunction<?> call) {
    long before = lockedTrips.get();
    double seconds = Load.seconds(count, CLIENTS, call);
    return new Stage(seconds, (double) (lockedTrips.get() - before) / count);
  }

  private void count(byte[] answer) {
    int from = Math.max(0, answer.length - IN_TRANSACTION.length);
    if (Arrays.equals(answer, from, answer.length, IN_TRANSACTION, 0, IN_TRANSACTION.length)) {
      lockedTrips.incrementAndGet();
    }
  }
}
