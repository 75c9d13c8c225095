package org.kegver.protocols.internal.sharedkey.run;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import org.kegver.sibling.base.Bytes;

/** Follows the protocol, but changes what it says at one step. It commits to its lies properly. */
public final class Liar implements Conversation {
  private final Conversation honest;
  private final String step;
  private final IntPredicate occasions;
  private final UnaryOperator<Bytes> change;
  private int seen;

  /** The occasions count that step's messages from 0. */
  public Liar(
      Conversation honest, String step, IntPredicate occasions, UnaryOperator<Bytes> change) {
    this.honest = honest;
    this.step = step;
    this.occasions = occasions;
    this.change = change;
  }

  /** Flips the lowest bit of a byte, which counts from the end if it is negative. */
  public static UnaryOperator<Bytes> flip(int index) {
    return message -> {
      if (message.isEmpty()) {
        return message;
      }
      byte[] bytes = message.toArray();
      bytes[Math.floorMod(index, bytes.length)] ^= 1;
      return Bytes.of(bytes);
    };
  }

  @Override
  public List<Bytes> round(String name, List<Bytes> outgoing) {
    return honest.round(name, outgoing.stream().map(at(name)).toList());
  }

  @Override
  public List<Bytes> broadcast(String name, Bytes message) {
    return honest.broadcast(name, at(name).apply(message));
  }

  @Override
  public List<Bytes> exchange(String name, Bytes message) {
    return honest.exchange(name, at(name).apply(message));
  }

  @Override
  public void confirm() {
    honest.confirm();
  }

  private UnaryOperator<Bytes> at(String name) {
    return name.equals(step) && occasions.test(seen++) ? change : UnaryOperator.identity();
  }
}
