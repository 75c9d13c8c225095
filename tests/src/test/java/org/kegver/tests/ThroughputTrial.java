package org.kegver.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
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
import org.kegver.Verifier;
import org.kegver.web.Client;

/**
 * Enrollments a second against the bare verifier's rate, for the same rsa-2048 requests in the
 * 3072-bit group. The clients run on the service's cores, which counts against the service. So does
 * the JVM's compiler, which needs thousands of enrollments to settle.
 */
public class ThroughputTrial {
  private static final int REQUESTS = Integer.getInteger("kegver.trial.requests", 100);
  private static final int WARM_UP = Integer.getInteger("kegver.trial.warm-up", 1000);
  private static final int ENROLLMENTS_PER_VERIFICATION = 5;
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final int CLIENTS = 4 * CORES;

  /** Requests a second: enrolled, enrolled with their tickets, and only verified. */
  public record Rates(double enrollments, double withTickets, double bare) {}

  @Test
  @Timeout(value = 120, unit = TimeUnit.MINUTES)
  void enrollmentsASecond(@TempDir Path folder) throws Exception {
    Rates rates = measure(folder);
    Load.print(
        "rsa-2048 on H2: %.1f enrollments/s, ratio %.2f to the bare verifier's %.1f/s; with tickets"
            + " %.2f (%d requests after a warm-up of %d, %d cores, %d clients)",
        rates.enrollments(),
        rates.enrollments() / rates.bare(),
        rates.bare(),
        rates.withTickets() / rates.bare(),
        REQUESTS,
        WARM_UP,
        CORES,
        CLIENTS);
  }

  /** Starts a service in this folder, warms it up and measures it. It prints the CPU times. */
  public static Rates measure(Path folder) throws IOException, InterruptedException {
    // The fixture's own options would keep the optimizing compiler off.
    try (Server server =
        Server.start(
            Map.of("JAVA_OPTS", System.getProperty("kegver.trial.java-opts", "")),
            folder.resolve("data"),
            Load.unthrottled("--kegver.limits.queue=" + CLIENTS))) {
      server.admin("/api/v1/admin/parameters", "");
      Parameters parameters =
          Parameters.read(server.admin("/api/v1/parameters/current").body().getBytes(UTF_8));
      assertThat(parameters.groupBits()).isEqualTo(3072);
      // This checks the setup proof, which each client would otherwise do at once.
      Prover.of(parameters);
      List<Load.Code> codes = Load.codes(server, REQUESTS, WARM_UP + 2);
      IntFunction<Client> client = i -> Load.client(server, codes.get(i % REQUESTS));
      IntFunction<Prover> prover = i -> Load.prover(parameters, "rsa-2048", codes.get(i));
      List<byte[]> requests =
          Load.each(REQUESTS, CORES, i -> Load.request(client.apply(i), prover.apply(i)));
      Verifier verifier = Verifier.of(parameters);
      IntFunction<Object> bare = i -> assertThat(verifier.verify(requests.get(i)).isOk()).isTrue();

      // Only cheap keys can be made fast enough to keep the service busy. The two verifiers get the
      // same rsa-2048 requests, equally often.
      Load.each(
          WARM_UP,
          CLIENTS,
          i -> {
            if (i % ENROLLMENTS_PER_VERIFICATION == 0) {
              int next = i / ENROLLMENTS_PER_VERIFICATION % REQUESTS;
              client.apply(next).post("/api/v1/verify", requests.get(next)).assertStatus(200);
              assertThat(verifier.verify(requests.get(next)).isOk()).isTrue();
            }
            Prover cheap = Load.prover(parameters, "ec-p256", codes.get(i % REQUESTS));
            return client
                .apply(i)
                .post(Load.ENROLLMENTS, Load.request(client.apply(i), cheap))
                .assertStatus(201);
          });

      List<String> wishes =
          Load.each(REQUESTS, CORES, i -> prover.apply(i).commit().ticketRequest().pem());
      double tickets =
          seconds(
              CLIENTS, i -> client.apply(i).post(Load.TICKETS, wishes.get(i)).assertStatus(201));
      double before = seconds(CORES, bare);
      double serviceCpu = cpuMillis(server.process());
      double clientCpu = cpuMillis(ProcessHandle.current());
      double enrolling =
          seconds(
              CLIENTS,
              i -> client.apply(i).post(Load.ENROLLMENTS, requests.get(i)).assertStatus(201));
      serviceCpu = cpuMillis(server.process()) - serviceCpu;
      clientCpu = cpuMillis(ProcessHandle.current()) - clientCpu;
      double after = seconds(CORES, bare);
      // By now the service's compiler has stopped taking from the bare verifier's cores.
      double bareCpu = cpuMillis(ProcessHandle.current());
      double best = Math.min(before, Math.min(after, seconds(CORES, bare)));
      bareCpu = cpuMillis(ProcessHandle.current()) - bareCpu;

      Load.print(
          "CPU for each request: service %.1f ms, client %.1f ms, bare verifier %.1f ms",
          serviceCpu / REQUESTS, clientCpu / REQUESTS, bareCpu / REQUESTS);
      return new Rates(REQUESTS / enrolling, REQUESTS / (enrolling + tickets), REQUESTS / best);
    }
  }

  private static double seconds(int threads, IntFunction<?> work) {
    return Load.seconds(REQUESTS, threads, work);
  }

  private static double cpuMillis(ProcessHandle process) {
    return process.info().totalCpuDuration().orElseThrow().toMillis();
  }
}
