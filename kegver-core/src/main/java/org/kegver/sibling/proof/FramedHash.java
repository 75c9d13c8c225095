package org.kegver.sibling.proof;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.bouncycastle.crypto.digests.SHAKEDigest;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.math.Integers;

/** Section 2's {@code frame}, {@code H} and {@code draw}. No other code builds hash input. */
public final class FramedHash {
  /** Drawing this many bytes more than a bound has leaves a bias below 2^−128. */
  private static final int SPARE_BYTES = 16;

  private final ByteArrayOutputStream frame = new ByteArrayOutputStream();

  private FramedHash() {}

  public static FramedHash label(String label) {
    return new FramedHash().add("KEGVER-v1/" + label);
  }

  public FramedHash add(Bytes item) {
    frame.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(item.length()).array());
    frame.writeBytes(item.toArray());
    return this;
  }

  public FramedHash add(String text) {
    return add(Bytes.utf8(text));
  }

  public FramedHash add(BigInteger integer) {
    return add(item(integer));
  }

  public FramedHash addAll(List<BigInteger> integers) {
    integers.forEach(this::add);
    return this;
  }

  /** An integer as an item: its minimal two's complement. */
  public static Bytes item(BigInteger integer) {
    return Bytes.of(integer.toByteArray());
  }

  public Bytes frame() {
    return Bytes.of(frame.toByteArray());
  }

  /** {@code H}: the first bytes of SHAKE256 of the frame. */
  public Bytes hash(int size) {
    SHAKEDigest shake = new SHAKEDigest(256);
    shake.update(frame.toByteArray(), 0, frame.size());
    byte[] output = new byte[size];
    shake.doFinal(output, 0, size);
    return Bytes.of(output);
  }

  /** That many integers in [0, bound). */
  public List<BigInteger> draw(int count, BigInteger bound) {
    int width = (bound.bitLength() + 7) / 8 + SPARE_BYTES;
    Bytes stream = hash(count * width);
    return IntStream.range(0, count)
        .mapToObj(i -> Integers.unsigned(stream.slice(i * width, (i + 1) * width)).mod(bound))
        .toList();
  }
}
