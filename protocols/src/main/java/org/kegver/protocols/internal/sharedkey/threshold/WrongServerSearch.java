package org.kegver.protocols.internal.sharedkey.threshold;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.sibling.base.FormatException;

/**
 * Finds out which servers gave wrong powers. It blames a server only for something that an honest
 * one never does. Being outvoted, slow or silent is not evidence.
 */
final class WrongServerSearch {
  private static final String WRONG_POWER = "gave a wrong result";

  private final SharedPublicKey key;
  private final ShareServers servers;
  private final ShareRequest question;
  private final PiecePowers pieces;
  private final long deadline;

  /** For each server shown to be wrong, a clause that follows its name. */
  final Map<Integer, String> wrong = new TreeMap<>();

  /** Servers of whom one or more is wrong, though no proof shows which. */
  final Set<Integer> suspects = new TreeSet<>();

  WrongServerSearch(
      SharedPublicKey key,
      ShareServers servers,
      ShareRequest question,
      PiecePowers pieces,
      Duration limit) {
    this.key = key;
    this.servers = servers;
    this.question = question;
    this.pieces = pieces;
    this.deadline = System.nanoTime() + limit.toNanos();
  }

  /**
   * If the holders of a piece disagree, one valid proof shows the true power and exposes all who
   * gave another. A final result that verifies is no such evidence, since two errors can cancel.
   */
  void settleConflicts(Set<Integer> ignored) {
    for (int piece = 0; piece < key.witnesses().size() && suspects.isEmpty(); piece++) {
      List<Integer> one = List.of(piece);
      List<PowerProof.Statement> claims =
          pieces.holders(piece, pieces.servers()).stream()
              .filter(server -> !ignored.contains(server) && !wrong.containsKey(server))
              .map(server -> pieces.claim(server, one))
              .toList();
      if (differ(claims)) {
        settle(claims);
      }
    }
  }

  /**
   * If the product of threshold servers does not verify, each must prove its part of it. Once all
   * but one have done so, the last must be wrong, whether or not it replies.
   */
  void explainFailure() {
    List<PowerProof.Statement> unproved =
        new ArrayList<>(pieces.claims(pieces.servers().subList(0, key.threshold())));
    try (PendingReplies round = askForProofs(unproved)) {
      while (unproved.size() > 1 && wrong.isEmpty()) {
        Optional<PendingReplies.Reply> reply = round.next();
        if (reply.isEmpty()) {
          unproved.forEach(claim -> suspects.add(claim.server()));
          return;
        }
        proved(unproved, reply.orElseThrow()).ifPresent(unproved::remove);
      }
    }
    if (wrong.isEmpty()) {
      wrong.put(unproved.get(0).server(), WRONG_POWER);
    }
  }

  private void settle(List<PowerProof.Statement> claims) {
    try (PendingReplies round = askForProofs(claims)) {
      for (var reply = round.next(); reply.isPresent(); reply = round.next()) {
        Optional<PowerProof.Statement> truth = proved(claims, reply.orElseThrow());
        if (truth.isPresent()) {
          claims.stream()
              .filter(claim -> !claim.y().equals(truth.orElseThrow().y()))
              .forEach(claim -> wrong.put(claim.server(), WRONG_POWER));
          return;
        }
      }
    }
    List<PowerProof.Statement> left =
        claims.stream().filter(claim -> !wrong.containsKey(claim.server())).toList();
    if (differ(left)) {
      left.forEach(claim -> suspects.add(claim.server()));
    }
  }

  private PendingReplies askForProofs(List<PowerProof.Statement> claims) {
    PendingReplies round = new PendingReplies(deadline);
    for (PowerProof.Statement claim : claims) {
      int server = claim.server();
      round.expect(
          server, servers.ask(server, question.proving(claim.pieces()).encode(key, server)));
    }
    return round;
  }

  /** The sender's claim, if the reply proves it. If not, the sender is wrong. */
  private Optional<PowerProof.Statement> proved(
      List<PowerProof.Statement> claims, PendingReplies.Reply reply) {
    PowerProof.Statement claim =
        claims.stream().filter(one -> one.server() == reply.server()).findFirst().orElseThrow();
    try {
      if (PowerProof.decode(reply.answer(), key).proves(claim)) {
        return Optional.of(claim);
      }
      wrong.put(reply.server(), "gave a result whose proof is false");
    } catch (FormatException e) {
      wrong.put(reply.server(), "gave a malformed proof: " + e.getMessage());
    }
    return Optional.empty();
  }

  private static boolean differ(List<PowerProof.Statement> claims) {
    return claims.stream().map(PowerProof.Statement::y).distinct().count() > 1;
  }
}
