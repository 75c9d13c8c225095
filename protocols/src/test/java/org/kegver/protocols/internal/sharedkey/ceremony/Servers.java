package org.kegver.protocols.internal.sharedkey.ceremony;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.kegver.Parameters;
import org.kegver.Seeded;
import org.kegver.protocols.internal.sharedkey.run.Conversation;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.protocols.internal.sharedkey.twoparty.Pairs;
import org.kegver.protocols.internal.transport.message.Channel;
import org.kegver.protocols.internal.transport.message.MemoryNetwork;
import org.kegver.protocols.internal.transport.message.MemoryNetwork.Ending;
import org.kegver.sibling.base.Bytes;

/** Whole generations in memory, and the one place where shares are ever put together. */
final class Servers {
  /** A server's disk. */
  static class Store implements ShareStore {
    KeyShare prepared;
    KeyShare committed;

    @Override
    public void prepare(KeyShare share) {
      prepared = share;
    }

    @Override
    public void discard() {
      prepared = null;
    }

    @Override
    public void commit() {
      committed = prepared;
    }

    @Override
    public String adviceInDoubt() {
      return "the share is kept in doubt";
    }
  }

  final List<Store> stores;
  IntFunction<KeygenTerms> terms;
  IntFunction<Parameters> parameters = Pairs::parameters;
  String seed = "seed";
  Duration patience = Duration.ofMinutes(1);
  MemoryNetwork.Wire wire = MemoryNetwork.Wire.FAITHFUL;
  BiFunction<Integer, Conversation, Conversation> conduct = (server, honest) -> honest;

  Servers(int count, int threshold, int bits) {
    this.stores = new ArrayList<>(Stream.generate(Store::new).limit(count).toList());
    this.terms =
        server -> new KeygenTerms(Bytes.utf8("cluster"), bits, threshold, false, Optional.empty());
  }

  List<Ending<Ceremony.Outcome<SharedPublicKey>>> generate() {
    return new MemoryNetwork(stores.size(), wire)
        .run(channel -> ceremony(channel).share(stores.get(channel.self())));
  }

  Ceremony ceremony(Channel channel) {
    int self = channel.self();
    return new Ceremony(
        channel,
        terms.apply(self),
        new Ceremony.Options(
            1 + self % 2,
            patience,
            Seeded.random(seed + self),
            status -> {},
            Optional.of(parameters.apply(self))),
        honest -> conduct.apply(self, honest));
  }

  void assertNothingIsKept() {
    assertThat(stores).allMatch(store -> store.prepared == null && store.committed == null);
  }

  /** Puts the shares together, and confirms two primes of the right size and a right d. */
  void assertKeyIsSound() {
    SharedPublicKey key = stores.get(0).prepared.key();
    Map<Integer, BigInteger> pieces = new HashMap<>();
    for (Store store : stores) {
      KeyShare share = store.prepared;
      assertThat(share.key()).isEqualTo(key);
      List<Integer> held = key.quorum().piecesOf(share.server());
      for (int i = 0; i < held.size(); i++) {
        BigInteger piece = share.pieces().get(i);
        assertThat(pieces.computeIfAbsent(held.get(i), absent -> piece)).isEqualTo(piece);
      }
    }
    BigInteger n = key.n();
    pieces.forEach(
        (index, piece) -> {
          assertThat(key.g().modPow(piece, n)).isEqualTo(key.witnesses().get(index));
          assertThat(piece.abs().bitLength()).isLessThanOrEqualTo(key.pieceBits());
        });
    BigInteger multiple =
        pieces.values().stream().reduce(ZERO, BigInteger::add).multiply(key.e()).subtract(ONE);
    // It is ζφ for a ζ below e, and φ is so near n that rounding up gives ζ.
    BigInteger[] phi = multiple.divideAndRemainder(multiple.divide(n).add(ONE));
    BigInteger sum = n.subtract(phi[0]).add(ONE);
    BigInteger p = sum.add(sum.pow(2).subtract(n.shiftLeft(2)).sqrt()).shiftRight(1);
    BigInteger q = sum.subtract(p);

    int bits = terms.apply(0).bits();
    assertThat(phi[1]).isZero();
    assertThat(p.multiply(q)).isEqualTo(n);
    assertThat(n.bitLength()).isEqualTo(bits);
    assertThat(List.of(p, q))
        .doesNotHaveDuplicates()
        .allMatch(
            prime ->
                prime.isProbablePrime(40) && prime.bitLength() == bits / 2 && prime.testBit(1));
  }
}
