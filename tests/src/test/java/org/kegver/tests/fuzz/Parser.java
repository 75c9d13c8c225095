package org.kegver.tests.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.kegver.InputException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;

/**
 * One parser, as the fuzzer calls it. Anything that it throws but its documented refusal is a
 * finding, and so is a failed assertion.
 *
 * @param seeds of which it accepts at least one
 */
record Parser(
    String name, Set<Class<? extends Exception>> refusals, Reading reading, List<Bytes> seeds) {
  static final Set<Class<? extends Exception>> NEVER = Set.of();
  static final Set<Class<? extends Exception>> FORMAT = Set.of(FormatException.class);
  static final Set<Class<? extends Exception>> INPUT = Set.of(InputException.class);

  interface Reading {
    void read(Bytes input) throws Exception;
  }

  interface TextReading {
    void read(String input) throws Exception;
  }

  /** A parser of DER, whose inputs are written with {@link Marks}. */
  static Parser ofDer(
      String name, Set<Class<? extends Exception>> refusals, Reading reading, List<Bytes> seeds) {
    return new Parser(
        name,
        refusals,
        input -> reading.read(Marks.toDer(input)),
        seeds.stream().map(Marks::fromDer).toList());
  }

  static Parser ofText(
      String name, Set<Class<? extends Exception>> refusals, TextReading reading, String... seeds) {
    return new Parser(
        name,
        refusals,
        input -> reading.read(Seeds.text(input)),
        Stream.of(seeds).map(Bytes::utf8).toList());
  }

  /** What is shown to a user must not act on a terminal. */
  static void assertPrintable(Object shown) {
    assertThat(shown.toString().codePoints().filter(Text::isControl)).as("controls").isEmpty();
  }

  /** A strict format has one encoding of each value. */
  static void assertSame(Bytes written, Bytes read) {
    if (!written.equals(read)) {
      throw new AssertionError("read " + read.hex() + ", but wrote " + written.hex());
    }
  }

  boolean accepts(Bytes input) throws Exception {
    try {
      reading.read(input);
      return true;
    } catch (Exception e) {
      if (refusals.contains(e.getClass())) {
        return false;
      }
      throw e;
    }
  }
}
