package org.kegver.protocols.internal.sharedkey.ceremony;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.InputException;
import org.kegver.Seeded;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.sharedkey.share.Quorum;
import org.kegver.protocols.internal.transport.message.MemoryNetwork;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;

class GenerationTest {
  @ParameterizedTest
  @CsvSource({"3, 2, 1024", "3, 3, 512", "4, 2, 512", "5, 3, 512", "7, 4, 512"})
  void theSharesAddUpToAnRsaKey(int count, int threshold, int bits) {
    Servers servers = new Servers(count, threshold, bits);

    assertThat(servers.generate()).allMatch(ending -> ending.failure() == null);
    assertThat(servers.stores).allMatch(store -> store.committed != null);
    assertThat(servers.stores.get(0).committed.key().quorum())
        .isEqualTo(new Quorum(count, threshold));
    servers.assertKeyIsSound();
  }

  @Test
  void oneServersFreshRandomnessChangesTheKey() {
    Set<BigInteger> moduli = new HashSet<>();
    for (String seed : List.of("one", "two")) {
      Servers servers = new Servers(3, 2, 512);
      moduli.add(
          new MemoryNetwork(3, MemoryNetwork.Wire.FAITHFUL)
              .run(
                  channel -> {
                    var random = Seeded.random(channel.self() == 2 ? seed : "fixed");
                    var options =
                        new Ceremony.Options(
                            1, servers.patience, random, status -> {}, Optional.empty());
                    return new Ceremony(channel, servers.terms.apply(0), options)
                        .share(new Servers.Store());
                  })
              .get(0)
              .value()
              .result()
              .n());
    }
    assertThat(moduli).hasSize(2);
  }

  @Test
  void aServerWithOtherTermsIsNamedWithTheTerm() {
    Servers servers = new Servers(3, 2, 512);
    servers.terms =
        server ->
            new KeygenTerms(
                Bytes.utf8("cluster"), 512, server == 1 ? 3 : 2, false, Optional.empty());

    var endings = servers.generate();

    assertThat(endings.get(2).failure())
        .isInstanceOf(PeerException.class)
        .hasMessageStartingWith("bravo has the threshold \"3\", but this server has \"2\"");
    servers.assertNothingIsKept();
  }

  @Test
  void ifOneServerCannotStoreItsShareNoneKeepsOne() {
    Servers servers = new Servers(3, 2, 512);
    servers.stores.set(
        1,
        new Servers.Store() {
          @Override
          public void prepare(KeyShare share) {
            throw new InputException("/secret/path: the disk is full");
          }
        });

    var endings = servers.generate();

    assertThat(endings.get(1).failure()).isInstanceOf(InputException.class);
    assertThat(endings.get(0).failure())
        .hasMessage("bravo gave up, saying: something failed on my own machine");
    servers.assertNothingIsKept();
  }

  @Test
  void aServerThatMissesTheLastMessageKeepsItsShareInDoubt() {
    Servers servers = new Servers(3, 2, 512);
    servers.wire =
        (sender, receiver, number, message) ->
            sender == 1 && receiver == 0 && message.hex().endsWith(Bytes.utf8("keeping").hex())
                ? List.of()
                : List.of(message);

    var endings = servers.generate();

    assertThat(endings.get(2).failure()).isNull();
    assertThat(endings.get(0).failure()).hasMessageContainingAll("bravo", "kept in doubt");
    assertThat(servers.stores.get(0).committed).isNull();
    servers.assertKeyIsSound();
  }
}
