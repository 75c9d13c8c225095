package org.kegver.protocols.internal.ceremony;

import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.protocols.internal.keygen.Layout;
import org.kegver.protocols.internal.net.MessageWriter;
import org.kegver.protocols.internal.run.Liar;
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
    BigInteger all = new Layout(BITS, count).quarter(first.result().n()).mod(Layout.E);
    Servers servers = servers(count);
    servers.conduct =
        (server, honest) ->
            new Liar(
                honest,
                "remainder",
                i -> i == 0,
                own -> new MessageWriter().below(server == 0 ? all : ZERO, Layout.E).toBytes());

    var endings = servers.generate();

    assertThat(endings).allMatch(ending -> ending.failure() == null);
    assertThat(endings.get(0).value().candidates()).isGreaterThan(first.candidates());
    servers.assertKeyIsSound();
  }

  private static Servers servers(int count) {
    Servers servers = new Servers(count, 2, BITS);
    servers.terms = server -> new Terms(Bytes.EMPTY, BITS, 2, count == 2, Optional.empty());
    return servers;
  }
}
