package org.kegver.openssl.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import net.jqwik.api.Example;
import org.kegver.Parameters;
import org.kegver.Policy;
import org.kegver.Vectors;
import org.kegver.Verifier;
import org.kegver.sibling.math.Arithmetic;
import org.kegver.sibling.math.BackEndProperties;

class OpenSslArithmeticTest extends BackEndProperties {
  @Override
  protected Arithmetic backEnd() {
    return new OpenSslProvider()
        .load()
        .orElseGet(
            () -> {
              System.err.println("SKIPPED: OpenSSL 3 or 4 is not installed");
              return abort("OpenSSL 3 or 4 is not installed");
            });
  }

  /** One set of parameters serves most of them, so the later ones meet its tables. */
  @Example
  void coreFindsItAndGivesEveryVectorItsVerdict() {
    assertThat(Arithmetic.current()).isSameAs(backEnd());
    Parameters usual = Vectors.parameters();

    for (Vectors.Case vector : Vectors.cases()) {
      Parameters given = Parameters.read(Vectors.file(vector.parameters()));
      Verifier verifier =
          Verifier.of(given.equals(usual) ? usual : given)
              .withPolicy(Policy.DEFAULT.withRequireTicket(vector.requireTicket()))
              .at(Vectors.TIME);

      assertThat(verifier.verify(Vectors.file(vector.request())).verdict().code())
          .as(vector.request())
          .isEqualTo(vector.verdict());
    }
  }
}
