package org.kegver.protocols.internal.sharedkey.twoparty;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.kegver.protocols.internal.sharedkey.keygen.Candidate;
import org.kegver.protocols.internal.sharedkey.keygen.CandidateSearch;
import org.kegver.protocols.internal.sharedkey.keygen.CrtBasis;
import org.kegver.protocols.internal.sharedkey.keygen.DistributedSieve;
import org.kegver.protocols.internal.sharedkey.keygen.PrimeLayout;
import org.kegver.protocols.internal.sharedkey.keygen.Products;
import org.kegver.protocols.internal.sharedkey.keygen.TrialDivision;
import org.kegver.protocols.internal.sharedkey.run.Run;

/**
 * The search of two parties. Each modulus is multiplied modulo many small primes and joined by the
 * Chinese remainder theorem (Chen and others), which takes a seventh of the traffic of one long
 * product.
 */
final class CrtSearch implements CandidateSearch.Method {
  private final Run run;
  private final PrimeLayout layout;
  private final Products products;
  private final CrtBasis basis;
  private final TrialDivision division;

  private CrtSearch(Run run, PrimeLayout layout, Products products) {
    this.run = run;
    this.layout = layout;
    this.products = products;
    this.basis = layout.wholeBasis();
    this.division = new TrialDivision(layout, layout.divisionBound(), 0, 1);
  }

  /** With an audit, each zero of the sieve is opened. */
  static CandidateSearch begin(
      Products products, PrimeLayout layout, boolean audited, Consumer<String> progress) {
    Run run = products.run();
    DistributedSieve sieve = new DistributedSieve(run, layout, products, audited);
    return new CandidateSearch(run, layout, sieve, new CrtSearch(run, layout, products), progress);
  }

  /** A batch's transfers must fit one message. Small keys need too few candidates for 256. */
  @Override
  public int batchSize() {
    return layout.bits() == 2048 ? 256 : 128;
  }

  @Override
  public boolean drawsAhead() {
    return true;
  }

  /** Multiplies only modulo the further primes, since the sieve has opened n modulo its own. */
  @Override
  public List<BigInteger> moduli(List<DistributedSieve.Shares> batch) {
    int known = layout.sieve().size();
    int further = basis.size() - known;
    int[] p = new int[batch.size() * further];
    int[] q = new int[p.length];
    int[] moduli = new int[p.length];
    int[] primes = basis.primes();
    for (int i = 0; i < batch.size(); i++) {
      System.arraycopy(residues(batch.get(i).x()), known, p, i * further, further);
      System.arraycopy(residues(batch.get(i).y()), known, q, i * further, further);
      System.arraycopy(primes, known, moduli, i * further, further);
    }
    int[] opened = products.open("moduli", p, q, moduli);
    List<BigInteger> joined = new ArrayList<>();
    for (int i = 0; i < batch.size(); i++) {
      int[] n = Arrays.copyOf(batch.get(i).residues(), basis.size());
      System.arraycopy(opened, i * further, n, known, further);
      joined.add(oneModFour(basis.combine(n)));
    }
    return joined;
  }

  private int[] residues(BigInteger share) {
    return basis.residues(layout.part(share, run.self() == 0));
  }

  /** Lifts a residue to 1 mod 4. The basis's product is odd, so it is its own inverse mod 4. */
  private BigInteger oneModFour(BigInteger residue) {
    int multiple = ((1 - residue.intValue()) * basis.product().intValue()) & 3;
    return residue.add(basis.product().multiply(BigInteger.valueOf(multiple)));
  }

  /** Each party does the whole trial division itself, so neither has to trust the other. */
  @Override
  public List<Candidate> divide(List<Candidate> candidates) {
    List<Boolean> divisible =
        run.workers().map(candidates.size(), i -> division.findsFactor(candidates.get(i).n()));
    return IntStream.range(0, candidates.size())
        .filter(i -> !divisible.get(i))
        .mapToObj(candidates::get)
        .toList();
  }
}
