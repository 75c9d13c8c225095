package org.kegver.protocols.internal.transport.message;

import static org.kegver.sibling.base.FormatException.require;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.math.Integers;

/** Reads what {@link MessageWriter} wrote. Every field has a range, and is refused outside it. */
public final class MessageReader {
  private static final String OUT_OF_RANGE = "a number is out of range";

  /** Reads the fields of one kind of message. */
  public interface Decoder<T> {
    T decode(MessageReader in) throws FormatException;
  }

  private final Bytes message;
  private int at;

  private MessageReader(Bytes message) {
    this.message = message;
  }

  /** Decodes a message, which must end where the decoder does. */
  public static <T> T whole(Bytes message, Decoder<T> decoder) throws FormatException {
    MessageReader in = new MessageReader(message);
    T value = decoder.decode(in);
    require(in.at == message.length(), "other bytes follow its end");
    return value;
  }

  /** A number in [0, max]. */
  public int number(int max) throws FormatException {
    int value = (small(1 << Short.SIZE) << Short.SIZE) | small(1 << Short.SIZE);
    require(value >= 0 && value <= max, OUT_OF_RANGE);
    return value;
  }

  /** Two bytes, as a number in [0, bound). */
  public int small(int bound) throws FormatException {
    int start = take(Short.BYTES);
    int value = (message.at(start) << Byte.SIZE) | message.at(start + 1);
    require(value < bound, OUT_OF_RANGE);
    return value;
  }

  /** One such number for each bound. */
  public int[] smalls(int[] bounds) throws FormatException {
    int[] values = new int[bounds.length];
    int start = take(bounds.length * Short.BYTES);
    int outside = 0;
    for (int i = 0; i < values.length; i++) {
      values[i] = (message.at(start + 2 * i) << Byte.SIZE) | message.at(start + 2 * i + 1);
      outside |= bounds[i] - 1 - values[i];
    }
    require(outside >= 0, OUT_OF_RANGE);
    return values;
  }

  public Bytes fixed(int length) throws FormatException {
    int start = take(length);
    return message.slice(start, at);
  }

  public Bytes bytes(int maxLength) throws FormatException {
    return fixed(number(maxLength));
  }

  public Bytes rest() throws FormatException {
    return fixed(message.length() - at);
  }

  /** A peer's text. It is untrusted, so escape it before printing. */
  public String text(int maxBytes) throws FormatException {
    return new String(bytes(maxBytes).toArray(), StandardCharsets.UTF_8);
  }

  public BigInteger below(BigInteger bound) throws FormatException {
    BigInteger value = Integers.unsigned(fixed(MessageWriter.width(bound)));
    require(Integers.isBelow(value, bound), OUT_OF_RANGE);
    return value;
  }

  public List<BigInteger> allBelow(int count, BigInteger bound) throws FormatException {
    return list(count, in -> in.below(bound));
  }

  public BigInteger signed(int bits) throws FormatException {
    return below(Integers.powerOfTwo(bits + 1)).subtract(Integers.powerOfTwo(bits));
  }

  public <T> List<T> list(int count, Decoder<T> item) throws FormatException {
    List<T> items = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      items.add(item.decode(this));
    }
    return items;
  }

  private int take(int length) throws FormatException {
    require(length <= message.length() - at, "it is cut short");
    at += length;
    return at - length;
  }
}
