package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.kegver.tests.Programs.words;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.kegver.Vectors;
import org.kegver.tests.Programs.Result;

/** Other people's files get their verdicts from the built command. */
@Tag("slow")
class ConformanceTest {
  private static final Path INPUTS = Build.ROOT.resolveSibling("shared/inputs");

  @TempDir private Path folder;

  /** Parameters and policy belong to a run, so there is one run for each pair of them. */
  static Stream<List<Vectors.Case>> runs() {
    return Vectors.cases().stream()
        .collect(Collectors.groupingBy(vector -> vector.parameters() + vector.requireTicket()))
        .values()
        .stream();
  }

  @ParameterizedTest(name = "run {index}")
  @MethodSource("runs")
  void everyVector(List<Vectors.Case> vectors) throws IOException {
    List<String> files = vectors.stream().map(Vectors.Case::request).toList();
    for (String file : files) {
      Files.write(folder.resolve(file), Vectors.file(file));
    }
    Vectors.Case first = vectors.get(0);

    Result result = verify(first.parameters(), first.requireTicket(), files.stream());

    assertThat(result.column("file")).isEqualTo(files);
    assertThat(result.column("verdict"))
        .isEqualTo(vectors.stream().map(Vectors.Case::verdict).toList());
    result.assertStatus(vectors.stream().allMatch(vector -> vector.verdict().equals("ok")) ? 0 : 1);
  }

  @Test
  void requestsAsUsersSaveThem() throws IOException {
    Path saved = inputs("saved");
    List<String[]> rows =
        Files.readString(saved.resolve("verdicts.tsv"))
            .lines()
            .skip(1)
            .map(row -> row.split("\t"))
            .toList();

    Result result =
        verify("params.pem", false, rows.stream().map(row -> saved.resolve(row[0]).toString()));

    assertThat(result.column("verdict")).isEqualTo(rows.stream().map(row -> row[1]).toList());
  }

  @Test
  void ordinaryRequestsOfAnotherLibrary() throws IOException {
    Path others = inputs("public");

    Result result = verify("params.pem", false, Stream.of(others.toString())).assertStatus(1);

    assertThat(result.column("verdict"))
        .hasSameSizeAs(others.toFile().list())
        .containsOnly("no-transcript");
  }

  private Result verify(String parameters, boolean requireTicket, Stream<String> files)
      throws IOException {
    Files.write(folder.resolve("params.pem"), Vectors.file(parameters));
    String line = "verify --json --params params.pem --at " + Vectors.TIME;
    return Programs.in(folder)
        .kegver(
            words(line + (requireTicket ? " --require-ticket" : ""), files.toArray(String[]::new)));
  }

  private static Path inputs(String name) {
    Path path = INPUTS.resolve(name);
    assumeTrue(Files.isDirectory(path), path + " is not part of the project, and is absent");
    return path;
  }
}
