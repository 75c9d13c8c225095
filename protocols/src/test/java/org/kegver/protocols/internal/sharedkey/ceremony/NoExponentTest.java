package org.kegver.protocols.internal.sharedkey.ceremony;

import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.protocols.internal.sharedkey.keygen.PrimeLayout;
import org.kegver.protocols.internal.sharedkey.run.Liar;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.sibling.base.Bytes;

/**
 * In one run of 32,768, e divides φ. No seed for that is known, so the servers here all agree on
 * remainders that say so. Proven remainders cannot be bent; see {@code MaliciousKeygenTest}.
 */
class NoExponentTest {
  private static final int BITS = 512;

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void theSearchGoesOnToAnotherModulus(int count) {
    var first = servers(count).generate().get(0).value();
    BigInteger all = new PrimeLayout(BITS, count).quarter(first.result().n()).mod(PrimeLayout.E);
    Servers servers = servers(count);
    servers.conduct =
        (server, honest) ->
            new Liar(
                honest,
                "remainder",
                i -> i == 0,
                own ->
                    new MessageWriter().below(server == 0 ? all : ZERO, PrimeLayout.E).toBytes());

    var endings = servers.generate();

    assertThat(endings).allMatch(ending -> ending.failure() == null);
    assertThat(endings.get(0).value().candidates()).isGreaterThan(first.candidates());
    servers.assertKeyIsSound();
  }

  private static Servers servers(int count) {
    Servers servers = new Servers(count, 2, BITS);
    servers.terms = server -> new KeygenTerms(Bytes.EMPTY, BITS, 2, count == 2, Optional.empty());
    return servers;
  }
}
