package org.kegver.protocols.internal.experimental;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bouncycastle.crypto.agreement.DHStandardGroups;
import org.kegver.protocols.internal.offload.CryptoServer;
import org.kegver.protocols.internal.sharedkey.run.Coins;
import org.kegver.protocols.internal.transport.tls.Rpc;
import org.kegver.sibling.math.Arithmetic;

/**
 * Measures the client's CPU time for a key, with servers and alone. The number of attempts for one
 * key is random, so this times real attempts and scales by the expected number.
 */
public final class KeygenBench {
  /** The bound of core's prime sieve. Sieving time is not counted, which favours "alone". */
  private static final int LOCAL_SIEVE = 1 << 16;

  /** The paper's proportions at the prime of RSA-2048. Only this benchmark has them. */
  private static final UnbalancedSizes PAPERS = new UnbalancedSizes(1024, 8192);

  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  /** Given this much time per method, the one-server method's slower form is measured too. */
  private static final Duration THOROUGH = Duration.ofMillis(1500);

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
  public record Row(String key, String method, double alone, double aided, double clock) {}

  private final List<? extends CryptoServer> servers;
  private final Duration each;
  private final Coins coins = new Coins(new SecureRandom());

  /**
   * No key is kept, so one server may stand in for two.
   *
   * @param each how long to go on with one method, after its first batch
   */
  public KeygenBench(List<? extends CryptoServer> servers, Duration each) {
    this.servers = servers;
    this.each = each;
  }

  /** A row for each method whose modulus the servers take. */
  public List<Row> run() {
    int digits = BlindingMethod.OneServer.PAPERS_DIGITS;
    int largest = servers.stream().mapToInt(CryptoServer::largestModulus).min().orElseThrow();
    List<Row> rows = new ArrayList<>();
    for (BlindingMethod method :
        List.of(
            new BlindingMethod.Standard(2048),
            new BlindingMethod.TwoServers(PAPERS),
            BlindingMethod.OneServer.fastest(PAPERS),
            new BlindingMethod.TwoServers(UnbalancedSizes.TWO_SERVERS),
            new BlindingMethod.OneServer(UnbalancedSizes.ONE_SERVER, 1),
            new BlindingMethod.OneServer(UnbalancedSizes.ONE_SERVER, digits))) {
      boolean unused =
          method instanceof BlindingMethod.OneServer one
              && !one.equals(BlindingMethod.OneServer.fastest(one.sizes()));
      if (method.modulusBits() <= largest && (!unused || each.compareTo(THOROUGH) >= 0)) {
        rows.add(measure(method));
      }
    }
    return rows;
  }

  private Row measure(BlindingMethod method) {
    AttemptBatches batches =
        new AttemptBatches(
            List.of(servers.get(0), servers.get(servers.size() - 1)).subList(0, method.servers()),
            method,
            () -> method.draw(coins));
    for (int i = 0; i < WARM_UP_DRAWS; i++) {
      method.draw(coins);
    }
    int attempts = 0;
    long start = System.nanoTime();
    long cpu = clientCpu();
    List<AnsweredAttempt> batch;
    do {
      batch = batches.next();
      batch.forEach(AnsweredAttempt::passes);
      attempts += batch.size();
    } while (System.nanoTime() - start < each.toNanos());
    // On average, half of the last batch is computed after the key has been found.
    double scale = (method.expectedAttempts() + batch.size() / 2.0) / attempts / MILLISECOND;
    double search = scale * (clientCpu() - cpu);
    double wait = scale * (System.nanoTime() - start);

    AnsweredAttempt sample = batch.get(0);
    double audits = AidedSearch.EXPECTED_AUDITS * time(1, () -> batches.audit(sample));
    BigInteger prime = publishedPrime(method.primeBits());
    BigInteger composite = prime.subtract(BigInteger.TWO);
    double rejected =
        method.primes() * (SievedCandidates.perPrime(method.primeBits(), LOCAL_SIEVE) - 1);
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
