package org.kegver.protocols.internal.experimental;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.bouncycastle.crypto.agreement.DHStandardGroups;
import org.junit.jupiter.api.Test;
import org.kegver.protocols.internal.offload.RemoteServer;
import org.kegver.protocols.internal.offload.server.LoopbackServers;
import org.kegver.protocols.internal.offload.server.OffloadServerSettings;
import org.kegver.protocols.internal.sharedkey.run.Coins;
import org.kegver.protocols.internal.transport.tls.Rpc;
import org.kegver.sibling.math.Arithmetic;

/**
 * Measures the client's CPU time for a key, with servers and alone. The number of attempts for one
 * key is random, so this times real attempts and scales by the expected number.
 */
class AidedKeygenTrial {
  /** The bound of core's prime sieve. Sieving time is not counted, which favours "alone". */
  private static final int LOCAL_SIEVE = 1 << 16;

  /** The paper's proportions at the prime of RSA-2048. Only this benchmark has them. */
  private static final UnbalancedSizes PAPERS = new UnbalancedSizes(1024, 8192);

  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  /** How long to go on with one method, after its first batch. */
  private static final Duration EACH = Duration.ofSeconds(2);

  private static final int WARM_UP_CALLS = 5000;
  private static final int WARM_UP_DRAWS = 200;

  /** A composite's test is timed this often, as any error is multiplied by the candidate count. */
  private static final int TIMINGS = 8;

  private static final double MILLISECOND = 1e6;

  /**
   * Expected times for one key, in milliseconds.
   *
   * @param alone the client's CPU time if it makes a key of this kind with no server
   * @param aided the client's CPU time with servers
   * @param clock the time on the clock with servers
   */
  private record Row(String key, String method, double alone, double aided, double clock) {}

  private final Coins coins = new Coins(new SecureRandom());

  @Test
  void timeEachMethod() {
    int cores = Runtime.getRuntime().availableProcessors();
    try (LoopbackServers loopback =
        LoopbackServers.start(2, OffloadServerSettings.withWorkers(cores), List.of())) {
      // The handshakes and the JIT's work on the network code must not count for the first method.
      for (int i = 0; i < WARM_UP_CALLS; i++) {
        for (RemoteServer server : loopback.connections()) {
          server.powers(List.of(BigInteger.TWO), BigInteger.TWO, publishedPrime(PAPERS.prime()));
        }
      }
      for (BlindingMethod method :
          List.of(
              new BlindingMethod.Standard(2048),
              new BlindingMethod.TwoServers(PAPERS),
              BlindingMethod.OneServer.fastest(PAPERS),
              new BlindingMethod.TwoServers(UnbalancedSizes.TWO_SERVERS),
              new BlindingMethod.OneServer(UnbalancedSizes.ONE_SERVER, 1),
              new BlindingMethod.OneServer(
                  UnbalancedSizes.ONE_SERVER, BlindingMethod.OneServer.PAPERS_DIGITS))) {
        List<RemoteServer> servers = loopback.connections().subList(0, method.servers());
        Row row = measure(method, servers);
        assertThat(List.of(row.alone(), row.aided(), row.clock())).allMatch(ms -> ms > 0);
        System.out.printf(
            Locale.ROOT,
            "%s; %s: %.0f ms alone, %.0f ms aided, %.0f ms waiting%n",
            row.key(),
            row.method(),
            row.alone(),
            row.aided(),
            row.clock());
      }
    }
  }

  private Row measure(BlindingMethod method, List<RemoteServer> servers) {
    AttemptBatches batches = new AttemptBatches(servers, method, () -> method.draw(coins));
    for (int i = 0; i < WARM_UP_DRAWS; i++) {
      method.draw(coins);
    }
    int attempts = 0;
    long start = System.nanoTime();
    long cpu = clientCpu();
    List<Attempt.Answered> batch;
    do {
      batch = batches.next();
      batch.forEach(Attempt.Answered::passes);
      attempts += batch.size();
    } while (System.nanoTime() - start < EACH.toNanos());
    // On average, half of the last batch is computed after the key has been found.
    double scale = (method.expectedAttempts() + batch.size() / 2.0) / attempts / MILLISECOND;
    double search = scale * (clientCpu() - cpu);
    double wait = scale * (System.nanoTime() - start);

    Attempt.Answered sample = batch.get(0);
    double audits = time(1, () -> batches.audit(sample)) / Math.expm1(AidedSearch.AUDIT_INTERVAL);
    BigInteger prime = publishedPrime(method.primeBits());
    BigInteger composite = prime.subtract(BigInteger.TWO);
    double rejected =
        method.primes()
            * (method.primeBits() * Math.log(2) / 2 * SievedCandidates.survivors(LOCAL_SIEVE) - 1);
    double tests = rejected * time(TIMINGS, () -> test(composite));
    double confirm = method.primes() * time(1, () -> test(prime));
    return new Row(
        describeKey(method),
        describe(method),
        tests + confirm,
        search + audits + confirm,
        wait + audits + confirm);
  }

  /** The least of so many timings. */
  private static double time(int times, Runnable work) {
    long least = Long.MAX_VALUE;
    for (int i = 0; i < times; i++) {
      long start = THREADS.getCurrentThreadCpuTime();
      work.run();
      least = Math.min(least, THREADS.getCurrentThreadCpuTime() - start);
    }
    return least / MILLISECOND;
  }

  /** CPU nanoseconds of this thread and the network threads, which in-process servers share. */
  private static long clientCpu() {
    return THREADS.getCurrentThreadCpuTime()
        + Arrays.stream(THREADS.getThreadInfo(THREADS.getAllThreadIds()))
            .filter(thread -> thread != null && thread.getThreadName().startsWith(Rpc.THREAD_NAME))
            .mapToLong(thread -> THREADS.getThreadCpuTime(thread.getThreadId()))
            .sum();
  }

  private static void test(BigInteger candidate) {
    Arithmetic.current().isProbablePrime(candidate);
  }

  /** A published prime. Any prime takes as long to test, and finding one would take seconds. */
  private static BigInteger publishedPrime(int bits) {
    return (bits == PAPERS.prime() ? DHStandardGroups.rfc2409_1024 : DHStandardGroups.rfc3526_4096)
        .getP();
  }

  private static String describeKey(BlindingMethod method) {
    if (method instanceof BlindingMethod.Unbalanced unbalanced) {
      return unbalanced.sizes().equals(PAPERS) ? "paper's, too weak" : "unbalanced";
    }
    return "RSA-" + method.modulusBits();
  }

  private static String describe(BlindingMethod method) {
    if (method instanceof BlindingMethod.OneServer one) {
      return one.digits() == 1 ? "one server" : "one, multi-exp.";
    }
    return "two servers";
  }
}
