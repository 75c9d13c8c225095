package org.kegver.protocols.internal.sharedkey.reshare;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.kegver.protocols.internal.sharedkey.keygen.TrialSignature;
import org.kegver.protocols.internal.sharedkey.run.Coins;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.sharedkey.share.Quorum;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.protocols.internal.transport.message.FramedLink;
import org.kegver.protocols.internal.transport.message.MessageReader;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.math.Arithmetic;

/**
 * Deals the pieces of the old epoch into those of the new one, and checks them, as
 * docs/internals/resharing.md describes. The key stays in use after a failure, so no seed or part
 * is ever opened, and nothing is replayed.
 */
final class Redealing {
  /** Splits an old piece into one part for each new piece. Tests cheat with one of their own. */
  interface Splitter {
    /** Part 0 is the remainder, and the others hide a secret of that many bits. */
    Splitter HONEST =
        (coins, piece, hiddenBits, count) -> {
          List<BigInteger> parts = coins.split(piece, hiddenBits, count);
          Collections.rotate(parts, 1);
          return parts;
        };

    List<BigInteger> split(Coins coins, BigInteger piece, int hiddenBits, int count);
  }

  /** The new public file, and the new share of a server that does not leave. */
  record Dealt(SharedPublicKey key, Optional<KeyShare> share) {}

  private static final int MARGIN_BITS = 128;
  private static final int TRIALS = 2;

  /** A verdict is one of these, or {@link #BAD_DEALER} plus that dealer's index. */
  private static final int ALL_WELL = 0;

  private static final int PIECE_TOO_LONG = 1;
  private static final int BAD_DEALER = 2;

  private final FramedLink link;
  private final Run run;
  private final ResharingPlan plan;
  private final Consumer<String> progress;
  private final SharedPublicKey old;
  private final BigInteger n;
  private final Quorum quorum;
  private final int newPieces;
  private final Arithmetic.SecretProducts powersOfG;

  Redealing(FramedLink link, Run run, ResharingPlan plan, Consumer<String> progress) {
    this.link = link;
    this.run = run;
    this.plan = plan;
    this.progress = progress;
    old = plan.key();
    n = old.n();
    quorum = plan.to().quorum();
    newPieces = quorum.pieces();
    powersOfG = Arithmetic.current().fixedBasesForSecrets(List.of(old.g()), n);
  }

  /** The share is that of the old epoch, which only a dealer gives. */
  Dealt deal(Optional<KeyShare> share, Splitter splitter) {
    progress.accept("Dealing the new shares");
    List<List<BigInteger>> parts = share.map(own -> split(own, splitter)).orElse(List.of());
    // All commit before any opens, and only then does a part travel. Otherwise the last to speak
    // would learn from each abort whether d exceeds its guess.
    List<List<List<BigInteger>>> powers = exchangePowers(parts);
    List<Bytes> received =
        run.round("parts", party -> partsFor(party, parts), party -> MessageReader::rest);

    progress.accept("Checking the dealers' parts");
    run.confirm();
    List<BigInteger> witnesses = witnesses(powers);
    List<BigInteger> pieces = pieces(received, powers);

    progress.accept("Making trial signatures");
    confirmByTrial(pieces);
    SharedPublicKey key =
        new SharedPublicKey(n, old.e(), old.g(), witnesses, quorum.threshold(), plan.to().names());
    int server = newIndex(run.self());
    return new Dealt(
        key, server < 0 ? Optional.empty() : Optional.of(new KeyShare(key, server, pieces)));
  }

  private List<List<BigInteger>> split(KeyShare share, Splitter splitter) {
    List<Integer> held = old.quorum().piecesOf(share.server());
    List<List<BigInteger>> parts = new ArrayList<>();
    for (int piece : dealtBy(run.self())) {
      BigInteger value = share.pieces().get(held.indexOf(piece));
      parts.add(splitter.split(run.coins(), value, n.bitLength() / 2, newPieces));
    }
    return parts;
  }

  /** Every g^part: by dealer, then by the old pieces that it deals, and then by new piece. */
  private List<List<List<BigInteger>>> exchangePowers(List<List<BigInteger>> parts) {
    MessageWriter own = new MessageWriter();
    for (List<BigInteger> row : parts) {
      own.allBelow(run.workers().map(newPieces, piece -> powerOfG(row.get(piece), piece)), n);
    }
    List<Bytes> all = run.exchange("list of powers", own, party -> MessageReader::rest);
    List<List<List<BigInteger>>> powers = new ArrayList<>();
    for (int party = 0; party < run.size(); party++) {
      int rows = dealtBy(party).size();
      powers.add(
          link.decode(
              party,
              "list of powers",
              all.get(party),
              in -> in.list(rows, row -> row.allBelow(newPieces, n))));
    }
    return powers;
  }

  private MessageWriter partsFor(int party, List<List<BigInteger>> parts) {
    MessageWriter message = new MessageWriter();
    List<Integer> held = heldBy(party);
    for (List<BigInteger> row : parts) {
      held.forEach(piece -> message.signed(row.get(piece), partBits(piece) + 1));
    }
    return message;
  }

  /** The new witnesses. Each old piece's powers must multiply to its old witness. */
  private List<BigInteger> witnesses(List<List<List<BigInteger>>> powers) {
    for (int party = 0; party < run.size(); party++) {
      List<Integer> dealt = dealtBy(party);
      for (int row = 0; row < dealt.size(); row++) {
        if (!product(powers.get(party).get(row)).equals(old.witnesses().get(dealt.get(row)))) {
          throw link.fault(party, "dealt parts that do not add up to its piece of the key");
        }
      }
    }
    List<List<BigInteger>> rows = powers.stream().flatMap(List::stream).toList();
    return run.workers()
        .map(newPieces, piece -> product(rows.stream().map(row -> row.get(piece)).toList()));
  }

  /** Checks and adds up this server's parts, and hears whether the others could do the same. */
  private List<BigInteger> pieces(List<Bytes> received, List<List<List<BigInteger>>> powers) {
    List<Integer> held = heldBy(run.self());
    List<List<BigInteger>> rows = new ArrayList<>();
    for (int party = 0; party < run.size(); party++) {
      try {
        rows.addAll(checkedParts(received.get(party), powers.get(party), held));
      } catch (FormatException e) {
        throw complain(BAD_DEALER + party, link.fault(party, "sent a bad part: " + e.getMessage()));
      }
    }
    List<BigInteger> pieces =
        IntStream.range(0, held.size())
            .mapToObj(
                i -> rows.stream().map(row -> row.get(i)).reduce(BigInteger.ZERO, BigInteger::add))
            .toList();
    if (pieces.stream().anyMatch(piece -> piece.abs().bitLength() > old.pieceBits())) {
      throw complain(
          PIECE_TOO_LONG,
          new CheatingException(
              List.of(), "a new piece is too long for a share, which does not show who cheated"));
    }
    List<Integer> verdicts = announce(ALL_WELL);
    for (int party = 0; party < run.size(); party++) {
      requireNoComplaint(run.names().get(party), verdicts.get(party));
    }
    return pieces;
  }

  private List<List<BigInteger>> checkedParts(
      Bytes message, List<List<BigInteger>> powers, List<Integer> held) throws FormatException {
    List<List<BigInteger>> rows =
        MessageReader.whole(message, in -> in.list(powers.size(), row -> readParts(row, held)));
    for (int row = 0; row < rows.size(); row++) {
      List<BigInteger> parts = rows.get(row);
      FormatException.require(
          run.workers()
              .map(held.size(), i -> powerOfG(parts.get(i), held.get(i)))
              .equals(held.stream().map(powers.get(row)::get).toList()),
          "it does not fit the power that all have seen");
    }
    return rows;
  }

  private List<BigInteger> readParts(MessageReader in, List<Integer> held) throws FormatException {
    List<BigInteger> parts = new ArrayList<>();
    for (int piece : held) {
      BigInteger part = in.signed(partBits(piece) + 1);
      FormatException.require(
          part.abs().bitLength() <= partBits(piece) && (piece == 0 || part.signum() >= 0),
          "it is out of range");
      parts.add(part);
    }
    return parts;
  }

  /** Tells the others, and keeps the finding even if the cheater has left meanwhile. */
  private CheatingException complain(int verdict, CheatingException finding) {
    try {
      announce(verdict);
    } catch (PeerException | CheatingException | Deviation e) {
      finding.addSuppressed(e);
    }
    return finding;
  }

  private List<Integer> announce(int verdict) {
    return run.broadcast(
        "verdict",
        new MessageWriter().small(verdict),
        party -> in -> in.small(BAD_DEALER + run.size()));
  }

  private void requireNoComplaint(String server, int verdict) {
    Deviation.unless(
        verdict != PIECE_TOO_LONG,
        server + " says that a new piece is too long for a share, which does not show who cheated");
    if (verdict >= BAD_DEALER) {
      throw new Deviation(
          "%s says that %s sent it a bad part; one of the two is lying"
              .formatted(server, run.names().get(verdict - BAD_DEALER)));
    }
  }

  private void confirmByTrial(List<BigInteger> pieces) {
    for (BigInteger message : run.hash("trial").add(run.toss("trial messages")).draw(TRIALS, n)) {
      Arithmetic.SecretProducts comb =
          Arithmetic.current().fixedBasesForSecrets(List.of(message), n);
      List<BigInteger> powers =
          run.workers()
              .map(
                  pieces.size(),
                  i -> comb.product(List.of(pieces.get(i)), List.of(old.pieceBits())));
      new TrialSignature(run, this::heldBy, n, old.e()).check(message, powers);
    }
  }

  /** The old pieces of which this party is the lowest-numbered holder among the dealers. */
  private List<Integer> dealtBy(int party) {
    int rank = plan.dealers().indexOf(run.names().get(party));
    if (rank < 0) {
      return List.of();
    }
    List<Integer> pieces = new ArrayList<>(oldPiecesOf(plan.dealers().get(rank)));
    plan.dealers().subList(0, rank).forEach(earlier -> pieces.removeAll(oldPiecesOf(earlier)));
    return pieces;
  }

  private List<Integer> oldPiecesOf(String server) {
    return old.quorum().piecesOf(old.servers().indexOf(server));
  }

  private List<Integer> heldBy(int party) {
    return newIndex(party) < 0 ? List.of() : quorum.piecesOf(newIndex(party));
  }

  private int newIndex(int party) {
    return plan.to().names().indexOf(run.names().get(party));
  }

  /** The public size of a part of this new piece, its sign apart. */
  private int partBits(int piece) {
    return piece == 0 ? n.bitLength() + 2 : n.bitLength() / 2 + MARGIN_BITS;
  }

  private BigInteger powerOfG(BigInteger part, int piece) {
    return powersOfG.product(List.of(part), List.of(partBits(piece)));
  }

  private BigInteger product(List<BigInteger> values) {
    return Arithmetic.current().product(values, n);
  }
}
