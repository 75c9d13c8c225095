package org.kegver.protocols.internal.sharedkey.threshold;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.protocols.internal.transport.remotekey.PrivateOperation;
import org.kegver.protocols.internal.transport.remotekey.SignatureInput;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.math.Arithmetic;

/** Performs a shared key's private operation by asking all servers and multiplying answers. */
final class Combiner implements PrivateOperation {
  /** A server gets this many times longer for a proof than for an ordinary answer. */
  static final int PROOF_PATIENCE = 6;

  private final SharedPublicKey key;
  private final ShareServers servers;
  private final Duration timeout;
  private final Consumer<String> warnings;
  private final SecureRandom random = new SecureRandom();

  /** Servers known to be wrong. They are not asked for proofs that would slow each signature. */
  private final Set<Integer> named = ConcurrentHashMap.newKeySet();

  /** {@code warnings} gets a clause for each wrong server when the others were enough. */
  Combiner(SharedPublicKey key, ShareServers servers, Duration timeout, Consumer<String> warnings) {
    BigInteger all = Arithmetic.current().product(key.witnesses(), key.n());
    // WrongServerSearch blames the last server without a proof, which needs sound witnesses.
    if (!Arithmetic.current().allCoprime(List.of(all), key.n())
        || !Arithmetic.current().publicPower(all, key.e(), key.n()).equals(key.g())) {
      throw new InputException("the shared public key is damaged: its witnesses do not fit e");
    }
    this.key = key;
    this.servers = servers;
    this.timeout = timeout;
    this.warnings = warnings;
  }

  @Override
  public BigInteger modulus() {
    return key.n();
  }

  @Override
  public BigInteger publicExponent() {
    return key.e();
  }

  @Override
  public BigInteger sign(SignatureInput input) {
    return combine(new ShareRequest(input.padded(key.n()), Optional.of(input), List.of()));
  }

  /** The servers see value·r^e for a fresh r, which is uniform whatever the value is. */
  @Override
  public BigInteger root(BigInteger value) {
    Arithmetic arithmetic = Arithmetic.current();
    BigInteger n = key.n();
    BigInteger r = new BigInteger(n.bitLength() + 128, random).mod(n);
    BigInteger blinded = arithmetic.multiply(value, arithmetic.secretPower(r, key.e(), n), n);
    BigInteger root = combine(new ShareRequest(blinded, Optional.empty(), List.of()));
    // The time of an inversion depends on its input, so r is blinded with s first.
    BigInteger s = new BigInteger(n.bitLength() + 128, random).mod(n);
    BigInteger overR =
        arithmetic.multiply(arithmetic.inverse(arithmetic.multiply(r, s, n), n), s, n);
    return arithmetic.multiply(root, overR, n);
  }

  private BigInteger combine(ShareRequest question) {
    PiecePowers pieces = new PiecePowers(key, question.x());
    Map<Integer, String> wrong = new TreeMap<>();
    Map<Integer, String> failed;
    Optional<BigInteger> root;
    try (PendingReplies round = new PendingReplies(System.nanoTime() + timeout.toNanos())) {
      for (int server = 0; server < key.servers().size(); server++) {
        round.expect(server, servers.ask(server, question.encode(key, server)));
      }
      root = firstRoot(round, pieces, wrong);
      failed = round.failures();
    }
    int answered = pieces.servers().size();
    if (answered + wrong.size() < key.threshold()) {
      failed.putAll(wrong);
      throw new PeerException(
          "the key needs %s servers, and %s answered: %s"
              .formatted(key.quorum(), answered, String.join("; ", clauses(failed))));
    }
    WrongServerSearch inquiry =
        new WrongServerSearch(key, servers, question, pieces, timeout.multipliedBy(PROOF_PATIENCE));
    inquiry.settleConflicts(root.isPresent() ? Set.copyOf(named) : Set.of());
    if (root.isEmpty()
        && answered >= key.threshold()
        && inquiry.wrong.isEmpty()
        && inquiry.suspects.isEmpty()) {
      inquiry.explainFailure();
    }
    wrong.putAll(inquiry.wrong);
    named.addAll(wrong.keySet());
    List<String> findings = new ArrayList<>(clauses(wrong));
    if (!inquiry.suspects.isEmpty()) {
      findings.add(
          "one of %s gave a wrong result, and none of them gave a proof"
              .formatted(String.join(", ", names(inquiry.suspects))));
    }
    if (root.isPresent()) {
      findings.forEach(warnings);
      return root.orElseThrow();
    }
    findings.addAll(clauses(failed));
    throw new CheatingException(
        names(wrong.keySet()),
        "the key needs %s servers, and too few are right: %s"
            .formatted(key.quorum(), String.join("; ", findings)));
  }

  private static Optional<BigInteger> firstRoot(
      PendingReplies round, PiecePowers pieces, Map<Integer, String> wrong) {
    for (var reply = round.next(); reply.isPresent(); reply = round.next()) {
      int server = reply.orElseThrow().server();
      try {
        pieces.add(server, reply.orElseThrow().answer());
        Optional<BigInteger> root = pieces.rootWith(server);
        if (root.isPresent()) {
          return root;
        }
      } catch (FormatException e) {
        wrong.put(server, "gave a malformed result: " + e.getMessage());
      }
    }
    return Optional.empty();
  }

  private List<String> names(Set<Integer> some) {
    return some.stream().map(key.servers()::get).toList();
  }

  private List<String> clauses(Map<Integer, String> byServer) {
    return byServer.entrySet().stream()
        .map(entry -> key.servers().get(entry.getKey()) + " " + entry.getValue())
        .toList();
  }
}
