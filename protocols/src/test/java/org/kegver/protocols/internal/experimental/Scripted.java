package org.kegver.protocols.internal.experimental;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.kegver.protocols.internal.offload.Call;
import org.kegver.protocols.internal.offload.CallLimits;
import org.kegver.protocols.internal.offload.CryptoServer;
import org.kegver.protocols.internal.offload.Power;

/** A server in memory that records all that it receives, and answers as a test tells it to. */
final class Scripted implements CryptoServer {
  final List<Power> received = new ArrayList<>();
  int largestModulus = CallLimits.MAX_BITS;

  private final String name;
  private final Function<List<Power>, CompletableFuture<List<BigInteger>>> script;

  Scripted(String name, Function<List<Power>, CompletableFuture<List<BigInteger>>> script) {
    this.name = name;
    this.script = script;
  }

  static Scripted answering(String name, Function<Power, BigInteger> answer) {
    return new Scripted(
        name, powers -> CompletableFuture.completedFuture(powers.stream().map(answer).toList()));
  }

  /** As many honest servers as the method takes, named s0 and s1. */
  static List<Scripted> honest(BlindingMethod method) {
    return all(method, Power::compute);
  }

  static List<Scripted> all(BlindingMethod method, Function<Power, BigInteger> answer) {
    return IntStream.range(0, method.servers()).mapToObj(i -> answering("s" + i, answer)).toList();
  }

  /** Each method, at sizes that take milliseconds. */
  static List<BlindingMethod> methods() {
    UnbalancedSizes sizes = new UnbalancedSizes(384, 384);
    return List.of(
        new BlindingMethod.TwoServers(sizes),
        new BlindingMethod.OneServer(sizes, 1),
        new BlindingMethod.OneServer(sizes, BlindingMethod.OneServer.PAPERS_DIGITS),
        new BlindingMethod.Standard(512));
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public int largestModulus() {
    return largestModulus;
  }

  @Override
  public CompletableFuture<List<BigInteger>> ask(Call call) {
    List<Power> powers = ((Call.MultiPowers) call).powers();
    received.addAll(powers);
    return script.apply(powers);
  }

  @Override
  public void close() {}
}
