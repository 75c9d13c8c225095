package org.kegver.protocols.internal.experimental;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.kegver.InputException;
import org.kegver.protocols.internal.offload.CryptoServer;
import org.kegver.protocols.internal.sharedkey.run.Coins;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.protocols.sibling.failure.PeerException;

/**
 * Has the servers test attempts until the client confirms one.
 *
 * <p>A lying server can call a composite prime, which the client's own test catches, or a prime
 * composite, which lets it choose among keys. Audits catch a server that falsifies most answers. A
 * server that first looks for factors of the moduli needs few lies, and only the limit on attempts
 * bounds it. No server replaces or checks another, because it would then see both exponents.
 */
final class AidedSearch {
  /** The attempt limit, in mean search lengths. Honest servers hit it with odds e^−28 < 2^−40. */
  static final int LIMIT = 28;

  /** The gap between audits, in mean search lengths. Six in seven honest searches need none. */
  static final int AUDIT_INTERVAL = 2;

  private final BlindingMethod method;
  private final List<CryptoServer> servers;
  private final Coins coins;
  private final AttemptBatches batches;

  AidedSearch(BlindingMethod method, List<? extends CryptoServer> servers, Coins coins) {
    this(method, servers, coins, () -> method.draw(coins));
  }

  AidedSearch(
      BlindingMethod method,
      List<? extends CryptoServer> servers,
      Coins coins,
      Supplier<Attempt> attempts) {
    this.method = method;
    this.servers = List.copyOf(servers);
    this.coins = coins;
    this.batches = new AttemptBatches(servers, method, attempts);
    if (servers.size() != method.servers()) {
      throw new IllegalArgumentException("the method takes " + method.servers() + " servers");
    }
    if (names().stream().distinct().count() < servers.size()) {
      throw new InputException(
          names().get(0) + " is given twice; with both parts of the work it would learn the key");
    }
    for (CryptoServer server : servers) {
      int largest = server.largestModulus();
      if (largest < method.modulusBits()) {
        throw new PeerException(
            server.name()
                + " takes moduli of at most "
                + largest
                + " bits, and this key needs "
                + method.modulusBits());
      }
    }
  }

  /**
   * The first attempt that the client itself has found prime.
   *
   * @param progress is told the number of attempts so far
   * @throws CheatingException if a server lies
   * @throws PeerException if a server fails
   */
  Attempt run(IntConsumer progress) {
    int interval = (int) Math.ceil(AUDIT_INTERVAL * method.expectedAttempts() / batches.size());
    int tried = 0;
    while (tried < LIMIT * method.expectedAttempts()) {
      // Sample one attempt per batch and audit one sample, so no server can predict the choice.
      List<Attempt.Answered> samples = new ArrayList<>();
      while (samples.size() < interval && tried < LIMIT * method.expectedAttempts()) {
        List<Attempt.Answered> batch = batches.next();
        for (Attempt.Answered answered : batch) {
          tried++;
          if (answered.passes()) {
            if (answered.attempt().isConfirmed()) {
              progress.accept(tried);
              return answered.attempt();
            }
            // A server has lied or, very rarely, the candidate is a pseudoprime. The audit decides.
            batches.audit(answered);
          }
        }
        samples.add(batch.get(coins.below(batch.size())));
        progress.accept(tried);
      }
      batches.audit(samples.get(coins.below(samples.size())));
    }
    throw new CheatingException(
        servers.size() == 1 ? names() : List.of(),
        String.join(" or ", names())
            + " must be hiding primes: none of "
            + tried
            + " candidates passed, where about 1 in "
            + Math.round(method.expectedAttempts())
            + " should");
  }

  private List<String> names() {
    return servers.stream().map(CryptoServer::name).toList();
  }
}
