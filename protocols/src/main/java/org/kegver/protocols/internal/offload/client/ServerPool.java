package org.kegver.protocols.internal.offload.client;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.kegver.protocols.internal.offload.Call;
import org.kegver.protocols.internal.offload.CrtKey;
import org.kegver.protocols.internal.offload.CryptoServer;
import org.kegver.protocols.internal.offload.client.ServerStates.Member;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.math.Arithmetic;

/**
 * Spreads calls over servers, checks what comes back, and goes on to the next server if one fails
 * or lies. Safe across threads.
 *
 * <p>A server fails an operation at most once, so an operation ends within one deadline for each
 * server. If none is left it throws {@link CheatingException} where any has lied, and otherwise
 * {@link PeerException}.
 */
public final class ServerPool implements AutoCloseable {
  /** One result in this many is recomputed locally when no cheaper check exists. */
  public static final int SAMPLE = 32;

  private final List<CryptoServer> servers;
  private final ServerStates states;
  private final boolean fallsBack;
  private final Consumer<String> warnings;
  private final SecureRandom random = new SecureRandom();

  /**
   * Takes the servers over, and closes them with itself.
   *
   * @param fallsBack whether to compute here when no server will
   * @param warnings gets a clause when a server begins to fail, and when one is dropped
   */
  public ServerPool(
      List<? extends CryptoServer> servers, boolean fallsBack, Consumer<String> warnings) {
    this(servers, fallsBack, warnings, System::nanoTime);
  }

  ServerPool(
      List<? extends CryptoServer> servers,
      boolean fallsBack,
      Consumer<String> warnings,
      LongSupplier nanos) {
    this.servers = List.copyOf(servers);
    this.states = new ServerStates(servers, nanos);
    this.fallsBack = fallsBack;
    this.warnings = warnings;
  }

  /** Roots, each of which has been checked with the public exponent. */
  public List<BigInteger> roots(Call.Roots call) {
    BiPredicate<BigInteger, BigInteger> isRoot = call.publicKey().rootCheck();
    return ask(call, (item, root) -> isRoot.test(root, call.values().get(item)));
  }

  /**
   * Powers, of which each is computed here too with a chance of one in {@code sample}. The choice
   * is made when the answer is in, so k wrong results all pass with a chance of (1 − 1/sample)^k.
   */
  public List<BigInteger> powers(Call.Complete call, int sample) {
    return ask(
        call, (item, power) -> random.nextInt(sample) != 0 || call.compute(item).equals(power));
  }

  /**
   * The checked root of a unit, from two servers that each get one share of the private exponent.
   *
   * <p>Each attempt has a new split. So whichever servers fail, none ever gets two shares of one
   * split, and the shares that one gets are independent of the key.
   */
  public BigInteger splitRoot(CrtKey key, BigInteger exponent, BigInteger x) {
    List<Member> failed = new ArrayList<>();
    while (true) {
      List<Member> pair = new ArrayList<>();
      try {
        for (int i = 0; i < 2; i++) {
          List<Member> except = new ArrayList<>(failed);
          except.addAll(pair);
          states.pick(except, !fallsBack).ifPresent(pair::add);
        }
        if (pair.size() < 2) {
          requireFallback(true);
          return key.root(x);
        }
        Optional<BigInteger> root = trySplit(pair, shares(key, exponent, x), key, failed);
        if (root.isPresent()) {
          return root.orElseThrow();
        }
      } finally {
        pair.forEach(states::release);
      }
    }
  }

  public int size() {
    return servers.size();
  }

  @Override
  public void close() {
    servers.forEach(CryptoServer::close);
  }

  private List<BigInteger> ask(Call call, BiPredicate<Integer, BigInteger> isRight) {
    List<Member> tried = new ArrayList<>();
    boolean canFallBack = call instanceof Call.Complete;
    while (true) {
      Optional<Member> next = states.pick(tried, !(fallsBack && canFallBack));
      if (next.isEmpty()) {
        requireFallback(canFallBack);
        return IntStream.range(0, call.size()).mapToObj(((Call.Complete) call)::compute).toList();
      }
      Member member = next.orElseThrow();
      tried.add(member);
      try {
        Optional<List<BigInteger>> results = await(member, member.server.ask(call));
        if (results.isPresent()) {
          List<BigInteger> values = results.orElseThrow();
          if (IntStream.range(0, call.size()).allMatch(i -> isRight.test(i, values.get(i)))) {
            return values;
          }
          drop(
              member, wrong(member) + (call instanceof Call.Roots ? ", and it knows the key" : ""));
        }
      } finally {
        states.release(member);
      }
    }
  }

  /**
   * Shares modulo φ(n), each of which is uniform but for a chance below 2^−1000 for primes of one
   * size. Modulo λ(n), their size would show gcd(p − 1, q − 1).
   */
  private static List<Call.Powers> shares(CrtKey key, BigInteger exponent, BigInteger x) {
    BigInteger phi = key.p().subtract(ONE).multiply(key.q().subtract(ONE));
    BigInteger first = CrtKey.randomBelow(phi);
    BigInteger second = exponent.subtract(first).mod(phi);
    BigInteger n = key.publicKey().n();
    return List.of(new Call.Powers(List.of(x), first, n), new Call.Powers(List.of(x), second, n));
  }

  /** Tries one split. If the result is empty, at least one server was added to {@code failed}. */
  private Optional<BigInteger> trySplit(
      List<Member> pair, List<Call.Powers> calls, CrtKey key, List<Member> failed) {
    List<CompletableFuture<List<BigInteger>>> answers =
        List.of(pair.get(0).server.ask(calls.get(0)), pair.get(1).server.ask(calls.get(1)));
    List<BigInteger> halves = new ArrayList<>();
    try {
      for (int i = 0; i < 2; i++) {
        Member member = pair.get(i);
        await(member, answers.get(i)).ifPresentOrElse(halves::addAll, () -> failed.add(member));
      }
    } finally {
      answers.forEach(answer -> answer.cancel(false));
    }
    if (halves.size() < 2) {
      return Optional.empty();
    }
    BigInteger root =
        Arithmetic.current().multiply(halves.get(0), halves.get(1), key.publicKey().n());
    if (key.publicKey().isRoot(root, calls.get(0).bases().get(0))) {
      return Optional.of(root);
    }
    // Only the product can be checked cheaply, so recompute both halves to find the wrong one.
    List<Member> liars =
        IntStream.range(0, 2)
            .filter(i -> !calls.get(i).compute(0).equals(halves.get(i)))
            .mapToObj(pair::get)
            .toList();
    if (liars.isEmpty()) {
      throw new IllegalStateException("two right halves made a wrong root");
    }
    liars.forEach(liar -> drop(liar, wrong(liar)));
    failed.addAll(liars);
    return Optional.empty();
  }

  /** Empty, and noted in the server's state, if the server failed or its answer was malformed. */
  private Optional<List<BigInteger>> await(
      Member member, CompletableFuture<List<BigInteger>> answer) {
    try {
      List<BigInteger> results = CryptoServer.await(answer);
      states.answered(member);
      return Optional.of(results);
    } catch (CheatingException e) {
      drop(member, e.getMessage());
    } catch (PeerException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw e;
      }
      if (states.failed(member, e.getMessage())) {
        warnings.accept(e.getMessage());
      }
    }
    return Optional.empty();
  }

  private static String wrong(Member member) {
    return member.server.name() + " gave a wrong result";
  }

  private void drop(Member member, String clause) {
    if (states.lied(member, clause)) {
      warnings.accept(clause + "; it will not be asked again");
    }
  }

  private void requireFallback(boolean possible) {
    if (fallsBack && possible) {
      return;
    }
    String clause = "too few crypto servers are left: " + String.join("; ", states.troubles());
    List<String> liars = states.liars();
    throw liars.isEmpty() ? new PeerException(clause) : new CheatingException(liars, clause);
  }
}
