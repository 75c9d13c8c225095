package org.kegver.protocols.internal.sharedkey.threshold;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.protocols.internal.transport.message.MessageReader;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.math.Arithmetic;

/** The powers of one value x that servers have given, one for each piece that they hold. */
final class PiecePowers {
  private final SharedPublicKey key;
  private final BigInteger x;

  /** The powers, indexed by server and then by piece. */
  private final Map<Integer, Map<Integer, BigInteger>> powers = new TreeMap<>();

  PiecePowers(SharedPublicKey key, BigInteger x) {
    this.key = key;
    this.x = x;
  }

  void add(int server, Bytes answer) throws FormatException {
    List<Integer> held = key.quorum().piecesOf(server);
    List<BigInteger> values = MessageReader.whole(answer, in -> in.allBelow(held.size(), key.n()));
    Map<Integer, BigInteger> byPiece = new HashMap<>();
    for (int i = 0; i < held.size(); i++) {
      byPiece.put(held.get(i), values.get(i));
    }
    powers.put(server, byPiece);
  }

  List<Integer> servers() {
    return List.copyOf(powers.keySet());
  }

  List<Integer> holders(int piece, List<Integer> servers) {
    return servers.stream().filter(server -> of(server).containsKey(piece)).toList();
  }

  /** The server's claim for the value of x raised to the sum of these pieces. */
  PowerProof.Statement claim(int server, List<Integer> pieces) {
    List<BigInteger> values = pieces.stream().map(of(server)::get).toList();
    return new PowerProof.Statement(
        key, server, pieces, x, Arithmetic.current().product(values, key.n()));
  }

  /**
   * The e-th root of x, if some threshold servers that include this one give it. There are at most
   * 70 such sets, so finding the right ones needs no proof.
   */
  Optional<BigInteger> rootWith(int server) {
    List<Integer> all = servers();
    return IntStream.range(0, 1 << all.size())
        .filter(set -> Integer.bitCount(set) == key.threshold())
        .mapToObj(set -> all.stream().filter(s -> (set >> all.indexOf(s) & 1) == 1).toList())
        .filter(team -> team.contains(server))
        .map(
            team ->
                Arithmetic.current()
                    .product(claims(team).stream().map(PowerProof.Statement::y).toList(), key.n()))
        .filter(root -> Arithmetic.current().publicPower(root, key.e(), key.n()).equals(x))
        .findFirst();
  }

  /** Gives each piece to its first holder among threshold servers. Their claims multiply to x^d. */
  List<PowerProof.Statement> claims(List<Integer> team) {
    Map<Integer, List<Integer>> parts =
        IntStream.range(0, key.witnesses().size())
            .boxed()
            .collect(
                Collectors.groupingBy(
                    piece -> holders(piece, team).get(0), TreeMap::new, Collectors.toList()));
    return parts.entrySet().stream().map(part -> claim(part.getKey(), part.getValue())).toList();
  }

  private Map<Integer, BigInteger> of(int server) {
    return Objects.requireNonNull(powers.get(server));
  }
}
