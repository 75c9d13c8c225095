package org.kegver.protocols.internal.transport.message;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.util.List;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.math.Integers;

/** Writes a message between servers: big-endian fields, which {@link MessageReader} reads back. */
public final class MessageWriter {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  /** Four bytes, for a number that is not negative. */
  public MessageWriter number(int value) {
    return small(value >>> Short.SIZE).small(value & 0xffff);
  }

  /** Two bytes, for a number below 2^16. */
  public MessageWriter small(int value) {
    out.write(value >>> Byte.SIZE);
    out.write(value);
    return this;
  }

  public MessageWriter smalls(int[] values) {
    byte[] bytes = new byte[values.length * Short.BYTES];
    for (int i = 0; i < values.length; i++) {
      bytes[2 * i] = (byte) (values[i] >>> Byte.SIZE);
      bytes[2 * i + 1] = (byte) values[i];
    }
    out.writeBytes(bytes);
    return this;
  }

  /** Bytes whose length the reader knows. */
  public MessageWriter fixed(Bytes bytes) {
    out.writeBytes(bytes.toArray());
    return this;
  }

  /** Bytes after their length. */
  public MessageWriter bytes(Bytes bytes) {
    return number(bytes.length()).fixed(bytes);
  }

  public MessageWriter text(String text) {
    return bytes(Bytes.utf8(text));
  }

  /** A value in [0, bound), in as many bytes as the bound has, so that its length shows nothing. */
  public MessageWriter below(BigInteger value, BigInteger bound) {
    return fixed(Integers.toUnsigned(value, width(bound)));
  }

  public MessageWriter allBelow(List<BigInteger> values, BigInteger bound) {
    values.forEach(value -> below(value, bound));
    return this;
  }

  /** A value in [−2^bits, 2^bits), in a length that depends on the bits alone. */
  public MessageWriter signed(BigInteger value, int bits) {
    return below(value.add(Integers.powerOfTwo(bits)), Integers.powerOfTwo(bits + 1));
  }

  public Bytes toBytes() {
    return Bytes.of(out.toByteArray());
  }

  static int width(BigInteger bound) {
    return (bound.bitLength() + Byte.SIZE - 1) / Byte.SIZE;
  }
}
