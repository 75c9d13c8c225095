package org.kegver.protocols.internal.sharedkey.twoparty;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.security.KeyPair;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.kegver.Parameters;
import org.kegver.protocols.internal.sharedkey.keygen.Candidate;
import org.kegver.protocols.internal.sharedkey.keygen.CandidateSearch;
import org.kegver.protocols.internal.sharedkey.keygen.KeygenResult;
import org.kegver.protocols.internal.sharedkey.keygen.PrimeLayout;
import org.kegver.protocols.internal.sharedkey.keygen.PrivateExponent;
import org.kegver.protocols.internal.sharedkey.keygen.Products;
import org.kegver.protocols.internal.sharedkey.keygen.Replication;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.sharedkey.share.Quorum;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.math.Arithmetic;
import org.kegver.sibling.pkix.PrivateKeys;
import org.kegver.sibling.pkix.SubjectKey;

/**
 * The protocol for two parties of whom one may cheat. The search stays private whatever the peer
 * does, and one proof then shows that the surviving candidate is sound. Any {@link Deviation} must
 * end the run for good.
 */
public final class MaliciousKeygen {
  private static final String HAND_OVER = "hand-over";

  private final Run run;
  private final PrimeLayout layout;
  private final Consumer<String> progress;
  private final CandidateSearch search;
  private final ProductProof productProof;

  /** Checks the other party's parameters, and runs the base transfers. */
  public MaliciousKeygen(
      Run run, int bits, Parameters own, SecureRandom random, Consumer<String> progress) {
    this.run = run;
    this.layout = new PrimeLayout(bits, 2);
    this.progress = progress;
    CommitmentGroups groups = CommitmentGroups.show(run, own);
    Gilboa gilboa = Gilboa.begin(run, true);
    this.search = CrtSearch.begin(new Products(run, gilboa), layout, true, progress);
    this.productProof = new ProductProof(run, layout, groups, gilboa, random);
  }

  /** Generates a key, and returns this party's share of it. */
  public KeygenResult<KeyShare> share() {
    while (true) {
      Candidate candidate = search.next();
      Optional<PrivateExponent> exponent =
          PrivateExponent.of(layout, candidate, prove(candidate, true));
      if (exponent.isPresent()) {
        return new Replication(run, layout, new Quorum(2, 2))
            .share(candidate, exponent.orElseThrow());
      }
    }
  }

  /**
   * The CA's part in a hand-over. {@code record} receives the SubjectPublicKeyInfo before the
   * shares are sent, so that no key is handed over unrecorded.
   */
  public KeygenResult<Bytes> give(Consumer<Bytes> record) {
    Candidate candidate = provenWithoutExponent();
    Bytes publicKey = new SubjectKey.Rsa(candidate.n(), PrimeLayout.E, true).canonical();
    record.accept(publicKey);
    List<BigInteger> shares = List.of(candidate.x(), candidate.y());
    run.tell(HAND_OVER, new MessageWriter().allBelow(shares, layout.shareBound()).toBytes());
    return new KeygenResult<>(publicKey, candidate.number());
  }

  public KeygenResult<KeyPair> take() {
    Candidate candidate = provenWithoutExponent();
    List<BigInteger> shares = run.hear(HAND_OVER, in -> in.allBelow(2, layout.shareBound()));
    return new KeygenResult<>(join(layout, candidate, shares), candidate.number());
  }

  /** Generates a modulus whose factors nobody learns. This party's shares of them are dropped. */
  public KeygenResult<BigInteger> modulus() {
    Candidate candidate = provenWithoutExponent();
    return new KeygenResult<>(candidate.n(), candidate.number());
  }

  /** The key from this party's shares and the other's x and y. */
  static KeyPair join(PrimeLayout layout, Candidate candidate, List<BigInteger> shares) {
    BigInteger p = layout.prime(candidate.x().add(shares.get(0)));
    BigInteger q = layout.prime(candidate.y().add(shares.get(1)));
    Deviation.unless(
        p.multiply(q).equals(candidate.n()),
        "the shares that it handed over do not give the modulus");
    Deviation.unless(
        !p.equals(q)
            && Arithmetic.current().isProbablePrime(p)
            && Arithmetic.current().isProbablePrime(q),
        "the factors are not two primes");
    if (p.mod(PrimeLayout.E).equals(ONE) || q.mod(PrimeLayout.E).equals(ONE)) {
      throw new PeerException(
          "by a chance of 1 in 32,768 the primes do not suit the exponent 65537; run again");
    }
    return PrivateKeys.rsa(p, q);
  }

  private Candidate provenWithoutExponent() {
    Candidate candidate = search.next();
    prove(candidate, false);
    run.confirm();
    return candidate;
  }

  /** Runs all three proofs, and returns each party's s mod e if {@code withRemainders} is set. */
  private List<BigInteger> prove(Candidate candidate, boolean withRemainders) {
    progress.accept("Proving to each other that " + candidate + " was made honestly");
    ProductProof.Proven proven = productProof.run(candidate, withRemainders);
    ProductProof.Commitments sums =
        new SumProof(run, layout, proven.commitments()).run(candidate.s());
    new BiprimalityProof(run, layout, sums).run(candidate);
    return proven.remainders();
  }
}
