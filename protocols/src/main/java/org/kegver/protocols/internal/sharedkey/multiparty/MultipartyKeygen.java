package org.kegver.protocols.internal.sharedkey.multiparty;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.kegver.protocols.internal.sharedkey.keygen.Biprimality;
import org.kegver.protocols.internal.sharedkey.keygen.Candidate;
import org.kegver.protocols.internal.sharedkey.keygen.CandidateSearch;
import org.kegver.protocols.internal.sharedkey.keygen.DistributedSieve;
import org.kegver.protocols.internal.sharedkey.keygen.KeygenResult;
import org.kegver.protocols.internal.sharedkey.keygen.PrimeLayout;
import org.kegver.protocols.internal.sharedkey.keygen.PrivateExponent;
import org.kegver.protocols.internal.sharedkey.keygen.Products;
import org.kegver.protocols.internal.sharedkey.keygen.Replication;
import org.kegver.protocols.internal.sharedkey.keygen.TrialDivision;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.sharedkey.share.Quorum;
import org.kegver.protocols.internal.transport.message.MessageWriter;

/** The protocol for three or more servers, from the first candidate to a confirmed share. */
public final class MultipartyKeygen implements CandidateSearch.Method {
  private static final int BATCH = 1024;

  private final Run run;
  private final PrimeLayout layout;
  private final Products products;
  private final TrialDivision division;

  private MultipartyKeygen(Run run, PrimeLayout layout) {
    this.run = run;
    this.layout = layout;
    this.products = new Products(run, new Bgw(run));
    this.division = new TrialDivision(layout, layout.divisionBound(), run.self(), run.size());
  }

  /** Draws only on the run's coins, so the same coins and messages reproduce the same run. */
  public static KeygenResult<KeyShare> generate(
      Run run, int bits, int threshold, Consumer<String> progress) {
    PrimeLayout layout = new PrimeLayout(bits, run.size());
    MultipartyKeygen method = new MultipartyKeygen(run, layout);
    DistributedSieve sieve = new DistributedSieve(run, layout, method.products, true);
    CandidateSearch search = new CandidateSearch(run, layout, sieve, method, progress);
    Biprimality biprimality = new Biprimality(run, layout);
    while (true) {
      Candidate candidate = search.next();
      progress.accept("Testing " + candidate + " in full");
      List<BigInteger> bases = Biprimality.tossBases(run, candidate.n(), Biprimality.ROUNDS);
      if (!biprimality.passes("full test", candidate, bases)
          || !biprimality.passesGcdStep(candidate, method.products)) {
        continue;
      }
      progress.accept("Checking that no server has cheated");
      new CrossCheck(run, layout).check(candidate, bases);
      Optional<PrivateExponent> exponent = PrivateExponent.derive(run, layout, candidate);
      if (exponent.isPresent()) {
        return new Replication(run, layout, new Quorum(run.size(), threshold))
            .share(candidate, exponent.orElseThrow());
      }
    }
  }

  @Override
  public int batchSize() {
    return Math.min(BATCH, layout.bits() / 2);
  }

  @Override
  public List<BigInteger> moduli(List<DistributedSieve.Shares> batch) {
    boolean leads = run.self() == 0;
    List<BigInteger> moduli =
        products.open(
            "moduli",
            batch.stream().map(shares -> layout.part(shares.x(), leads)).toList(),
            batch.stream().map(shares -> layout.part(shares.y(), leads)).toList(),
            layout.fieldPrime());
    for (int i = 0; i < batch.size(); i++) {
      // A cheater who used other shares than in the sieve would learn p modulo each sieve prime.
      BigInteger n = moduli.get(i);
      Deviation.unless(
          (n.intValue() & 3) == 1
              && Arrays.equals(layout.sieve().residues(n), batch.get(i).residues()),
          "a modulus is not the product of the sieved factors");
    }
    return moduli;
  }

  /** Each server tries its own part of the primes, and says which candidates they divide. */
  @Override
  public List<Candidate> divide(List<Candidate> candidates) {
    int count = candidates.size();
    MessageWriter own = new MessageWriter();
    run.workers()
        .map(count, i -> division.findsFactor(candidates.get(i).n()))
        .forEach(found -> own.small(found ? 1 : 0));
    List<List<Integer>> all =
        run.broadcast("trial division", own, server -> in -> in.list(count, item -> item.small(2)));
    return IntStream.range(0, count)
        .filter(i -> all.stream().allMatch(found -> found.get(i) == 0))
        .mapToObj(candidates::get)
        .toList();
  }
}
