package org.kegver.internal.proof;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ForkJoinTask;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.math.Integers;
import org.kegver.sibling.proof.FramedHash;
import org.kegver.sibling.proof.FujisakiOkamoto;
import org.kegver.sibling.proof.FujisakiOkamoto.Opening;
import org.kegver.sibling.proof.HedgedRandom;
import org.kegver.sibling.proof.IntegerProof;

/** Section 7: the user's shares v₁ and v₂ of the two starts, committed as Cv. */
public final class RsaShare implements Share {
  private final FujisakiOkamoto group;
  private final Unigen unigen;
  private final Opening opening;
  private final BigInteger shareCommitment;

  private RsaShare(FujisakiOkamoto group, Unigen unigen, Opening opening) {
    this.group = group;
    this.unigen = unigen;
    this.opening = opening;
    this.shareCommitment = group.commit(opening.values(), unigen.shareSizes(), opening.blinder());
  }

  public static Share random(FujisakiOkamoto group, Unigen unigen, HedgedRandom hedge) {
    List<BigInteger> v = List.of(hedge.below(unigen.starts()), hedge.below(unigen.starts()));
    return new RsaShare(group, unigen, new Opening(v, hedge.ofSize(group.blinderSize())));
  }

  /** The share with these {@link #secrets}, if they are in range. */
  public static Optional<Share> restore(
      FujisakiOkamoto group, Unigen unigen, List<BigInteger> secrets) {
    boolean inRange =
        secrets.size() == 3
            && Integers.isBelow(secrets.get(0), unigen.starts())
            && Integers.isBelow(secrets.get(1), unigen.starts())
            && Integers.isBelow(secrets.get(2), Integers.powerOfTwo(group.blinderSize()));
    return inRange
        ? Optional.of(
            new RsaShare(group, unigen, new Opening(secrets.subList(0, 2), secrets.get(2))))
        : Optional.empty();
  }

  @Override
  public Bytes commitment() {
    return FramedHash.item(shareCommitment);
  }

  @Override
  public List<BigInteger> secrets() {
    return List.of(opening.values().get(0), opening.values().get(1), opening.blinder());
  }

  @Override
  public Optional<Finished> finish(Bytes seed, SecureRandom random) {
    return unigen
        .search(opening.values(), unigen.seedShares(seed))
        .flatMap(places -> prove(places, seed, random));
  }

  private Optional<Finished> prove(List<Unigen.Place> places, Bytes seed, SecureRandom random) {
    BigInteger p = unigen.prime(ONE, places.get(0).start(), places.get(0).step());
    BigInteger q = unigen.prime(ONE, places.get(1).start(), places.get(1).step());
    BigInteger n = p.multiply(q);

    RsaStatement statement = new RsaStatement(unigen, seed, n);
    List<BigInteger> witness = statement.witness(places);
    HedgedRandom hedge =
        new HedgedRandom(
            random,
            FramedHash.label("hedge-proof").addAll(secrets()).addAll(witness).add(n).add(seed));
    // The Blum proof is the longer one, and has small tasks with which other cores can then help.
    ForkJoinTask<IntegerProof> integers =
        ForkJoinTask.adapt(() -> IntegerProof.prove(group, statement, opening, witness, hedge))
            .fork();
    return BlumProof.prove(p, q, seed)
        .map(
            blum ->
                new Finished(
                    new SecretKey.Rsa(p, q), new RsaProof(shareCommitment, integers.join(), blum)));
  }
}
