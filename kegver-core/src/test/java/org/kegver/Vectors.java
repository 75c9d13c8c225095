package org.kegver;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;

/** The conformance vectors, which a second implementation wrote. */
public final class Vectors {
  public static final Instant TIME = Instant.parse("2026-12-25T12:00:00Z");
  public static final Clock CLOCK = Clock.fixed(TIME, ZoneOffset.UTC);

  /** A row of verdicts.tsv. */
  public record Case(
      String request, String parameters, boolean requireTicket, String verdict, String what) {}

  private Vectors() {}

  public static byte[] file(String name) {
    return resource("/vectors/" + name);
  }

  public static byte[] resource(String path) {
    try (InputStream in = Objects.requireNonNull(Vectors.class.getResourceAsStream(path), path)) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Parameters parameters() {
    return Parameters.read(file("params.pem"));
  }

  public static Verifier verifier() {
    return Verifier.of(parameters()).withClock(CLOCK);
  }

  public static List<Case> cases() {
    return new String(file("verdicts.tsv"), StandardCharsets.UTF_8)
        .lines()
        .skip(1)
        .map(line -> line.split("\t"))
        .map(row -> new Case(row[0], row[1], Boolean.parseBoolean(row[2]), row[3], row[4]))
        .toList();
  }
}
