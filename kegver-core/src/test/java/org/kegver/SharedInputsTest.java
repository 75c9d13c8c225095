package org.kegver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Requests from other tools, in an optional folder "shared" beside the checkout. */
class SharedInputsTest {
  private static final Path SHARED = Path.of("..", "..", "shared");

  @BeforeEach
  void skipWithoutTheFolder() {
    assumeTrue(Files.isDirectory(SHARED.resolve("inputs")), "there is no ../shared/inputs");
  }

  @Test
  void everyVectorGetsItsVerdict() throws Exception {
    for (String[] row : rows("vectors")) {
      Verifier verifier =
          verifier(row[1])
              .withPolicy(Policy.DEFAULT.withRequireTicket(Boolean.parseBoolean(row[2])));
      check(verifier, SHARED.resolve("vectors").resolve(row[0]), row[3]);
    }
  }

  @Test
  void everySavedRequestGetsItsVerdict() throws Exception {
    for (String[] row : rows("inputs/saved")) {
      check(verifier("params.pem"), SHARED.resolve("inputs/saved").resolve(row[0]), row[1]);
    }
  }

  @Test
  void everyPublicRequestLacksOnlyATranscript() throws Exception {
    for (Path file : files("inputs/public")) {
      check(verifier("params.pem"), file, "no-transcript");
    }
  }

  /** The rows of the folder's table, which must name every request there. */
  private static List<String[]> rows(String folder) throws IOException {
    List<String[]> rows =
        Files.readAllLines(SHARED.resolve(folder).resolve("verdicts.tsv")).stream()
            .skip(1)
            .map(line -> line.split("\t"))
            .toList();
    assertThat(files(folder).stream().map(file -> file.getFileName().toString()))
        .filteredOn(name -> !name.matches("README.md|verdicts.tsv|params.*"))
        .hasSameElementsAs(rows.stream().map(row -> row[0]).toList());
    return rows;
  }

  private static List<Path> files(String folder) throws IOException {
    try (Stream<Path> files = Files.list(SHARED.resolve(folder))) {
      return files.toList();
    }
  }

  private static Verifier verifier(String parameters) throws IOException {
    return Verifier.of(
            Parameters.read(Files.readAllBytes(SHARED.resolve("vectors").resolve(parameters))))
        .at(Vectors.TIME);
  }

  private static void check(Verifier verifier, Path file, String verdict) throws IOException {
    Report report = verifier.verify(Files.readAllBytes(file));
    assertThat(report.verdict().code()).as("%s: %s", file, report.reason()).isEqualTo(verdict);
  }
}
