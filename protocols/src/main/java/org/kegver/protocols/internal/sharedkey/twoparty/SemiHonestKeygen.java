package org.kegver.protocols.internal.sharedkey.twoparty;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.kegver.protocols.internal.sharedkey.keygen.Biprimality;
import org.kegver.protocols.internal.sharedkey.keygen.Candidate;
import org.kegver.protocols.internal.sharedkey.keygen.CandidateSearch;
import org.kegver.protocols.internal.sharedkey.keygen.KeygenResult;
import org.kegver.protocols.internal.sharedkey.keygen.PrimeLayout;
import org.kegver.protocols.internal.sharedkey.keygen.PrivateExponent;
import org.kegver.protocols.internal.sharedkey.keygen.Products;
import org.kegver.protocols.internal.sharedkey.keygen.Replication;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.sharedkey.share.Quorum;

/** The protocol for two parties who both follow it. It gives no privacy against a cheater. */
public final class SemiHonestKeygen {
  private SemiHonestKeygen() {}

  public static KeygenResult<KeyShare> share(Run run, int bits, Consumer<String> progress) {
    PrimeLayout layout = new PrimeLayout(bits, 2);
    Products products = new Products(run, Gilboa.begin(run, false));
    CandidateSearch search = CrtSearch.begin(products, layout, false, progress);
    Biprimality biprimality = new Biprimality(run, layout);
    while (true) {
      Candidate candidate = search.next();
      progress.accept("Testing " + candidate + " in full");
      List<BigInteger> bases = Biprimality.tossBases(run, candidate.n(), Biprimality.ROUNDS);
      if (biprimality.passes("full test", candidate, bases)
          && biprimality.passesGcdStep(candidate, products)) {
        Optional<PrivateExponent> exponent = PrivateExponent.derive(run, layout, candidate);
        if (exponent.isPresent()) {
          return new Replication(run, layout, new Quorum(2, 2))
              .share(candidate, exponent.orElseThrow());
        }
      }
    }
  }
}
