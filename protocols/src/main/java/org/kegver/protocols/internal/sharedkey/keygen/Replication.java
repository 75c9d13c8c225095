package org.kegver.protocols.internal.sharedkey.keygen;

import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import org.kegver.protocols.internal.sharedkey.run.Coins;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.sharedkey.share.Quorum;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.sibling.math.Arithmetic;

/**
 * Turns one share of d for each server into the pieces of a {@link Quorum}, and confirms them by
 * two trial signatures (Malkin, Wu and Boneh, sections 2.4 and 3.3).
 */
public record Replication(Run run, PrimeLayout layout, Quorum quorum) {
  /** The last step of a generation. It also confirms that all servers saw the same messages. */
  public KeygenResult<KeyShare> share(Candidate candidate, PrivateExponent exponent) {
    BigInteger n = candidate.n();
    List<BigInteger> pieces = deal(exponent);
    List<BigInteger> messages = run.hash("trial").add(run.toss("trial messages")).draw(2, n);
    BigInteger g = Arithmetic.current().multiply(messages.get(0), messages.get(0), n);
    List<BigInteger> witnesses = trialSignature(n, g, pieces);
    trialSignature(n, messages.get(1), pieces);
    SharedPublicKey key =
        new SharedPublicKey(n, PrimeLayout.E, g, witnesses, quorum.threshold(), run.names());
    KeyShare share = new KeyShare(key, run.self(), pieces);
    run.confirm();
    return new KeygenResult<>(share, candidate.number());
  }

  /** Each server splits its share, and sends each part to that piece's holders, who add them up. */
  private List<BigInteger> deal(PrivateExponent exponent) {
    List<BigInteger> parts = run.coins().split(exponent.share(), layout.k(), quorum.pieces());
    int bits = Coins.pieceBits(layout.k());
    List<Integer> held = quorum.piecesOf(run.self());
    List<List<BigInteger>> received =
        run.round(
            "pieces of d",
            server -> {
              MessageWriter message = new MessageWriter();
              quorum.piecesOf(server).forEach(piece -> message.signed(parts.get(piece), bits));
              return message;
            },
            server -> in -> in.list(held.size(), item -> item.signed(bits)));
    return IntStream.range(0, held.size())
        .mapToObj(
            i -> Products.sumAt(received, i).add(held.get(i) == 0 ? exponent.publicTerm() : ZERO))
        .toList();
  }

  /** Returns the message raised to each piece of d. */
  private List<BigInteger> trialSignature(BigInteger n, BigInteger message, List<BigInteger> own) {
    List<BigInteger> powers =
        run.workers()
            .map(own.size(), i -> Arithmetic.current().secretPower(message, own.get(i), n));
    return new TrialSignature(run, quorum::piecesOf, n, PrimeLayout.E).check(message, powers);
  }
}
