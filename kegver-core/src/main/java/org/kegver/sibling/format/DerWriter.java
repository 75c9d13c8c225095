package org.kegver.sibling.format;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.util.BigIntegers;
import org.kegver.sibling.base.Bytes;

/** Writes DER from parts that are already encoded, so that each part keeps its exact bytes. */
public final class DerWriter {
  public static final Bytes NULL = element(Tag.NULL, Bytes.EMPTY);

  private DerWriter() {}

  public static Bytes element(int tag, Bytes content) {
    ByteArrayOutputStream header = new ByteArrayOutputStream();
    header.write(tag);
    if (content.length() < 0x80) {
      header.write(content.length());
    } else {
      byte[] length = BigIntegers.asUnsignedByteArray(BigInteger.valueOf(content.length()));
      header.write(0x80 | length.length);
      header.writeBytes(length);
    }
    return Bytes.concat(List.of(Bytes.of(header.toByteArray()), content));
  }

  public static Bytes sequence(Bytes... fields) {
    return sequence(List.of(fields));
  }

  public static Bytes sequence(List<Bytes> fields) {
    return element(Tag.SEQUENCE, Bytes.concat(fields));
  }

  /** A SET OF under this tag, in the order that DER demands. */
  public static Bytes setOf(int tag, List<Bytes> items) {
    Comparator<Bytes> order = Comparator.comparing(Bytes::toArray, Arrays::compareUnsigned);
    return element(tag, Bytes.concat(items.stream().sorted(order).toList()));
  }

  public static Bytes explicit(int number, Bytes inner) {
    return element(Tag.constructed(number), inner);
  }

  public static Bytes integer(BigInteger value) {
    return element(Tag.INTEGER, Bytes.of(value.toByteArray()));
  }

  public static Bytes integer(long value) {
    return integer(BigInteger.valueOf(value));
  }

  public static Bytes integers(List<BigInteger> values) {
    return sequence(values.stream().map(DerWriter::integer).toList());
  }

  public static Bytes octets(Bytes content) {
    return element(Tag.OCTET_STRING, content);
  }

  public static Bytes bitString(Bytes content) {
    return element(Tag.BIT_STRING, Bytes.concat(List.of(Bytes.of(new byte[1]), content)));
  }

  public static Bytes bool(boolean value) {
    return element(Tag.BOOLEAN, Bytes.fromHex(value ? "ff" : "00"));
  }

  public static Bytes oid(String dotted) {
    try {
      return Bytes.of(new ASN1ObjectIdentifier(dotted).getEncoded());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Bytes utf8(String text) {
    return element(Tag.UTF8_STRING, Bytes.utf8(text));
  }

  public static Bytes time(Instant time) {
    return element(Tag.GENERALIZED_TIME, Bytes.utf8(Der.timeFormat().format(time)));
  }
}
