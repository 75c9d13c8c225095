package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.tests.Programs.words;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.Report;
import org.kegver.Seeded;
import org.kegver.TestCa;
import org.kegver.Ticket;
import org.kegver.Vectors;
import org.kegver.Verifier;
import org.kegver.tests.Programs.Result;

/** One share meets one seed, also when real processes race or are killed. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "there the kill would hit the batch file")
@Tag("slow")
class OneSeedTest {
  private static final String FINISH =
      "request --params params.pem --state state.pem --key-out key.pem --out request.pem --ticket ";

  @TempDir private Path folder;
  private Programs programs;

  @BeforeEach
  void beginOnline() throws IOException {
    programs = Programs.in(folder);
    samples("params.pem", "ticket-key.pem", "ticket-request.pem", "state.pem", "ticket.pem");
    Ticket.Request asked = Ticket.Request.read(TestCa.sample("ticket-request.pem"));
    Files.writeString(folder.resolve("second.pem"), TestCa.ticket(asked, Vectors.TIME, 0).pem());
  }

  @Test
  void racingIssuersGiveOneTicket() {
    List<Result> results =
        race(Collections.nCopies(6, "ticket issue --params params.pem --out - ticket-request.pem"));

    assertThat(results).map(Result::status).containsExactlyInAnyOrder(0, 1, 1, 1, 1, 1);
    assertThat(results).filteredOn(result -> !result.out().isEmpty()).hasSize(1);
  }

  @Test
  void racingTicketsGiveOneKey() {
    String line =
        "request --params params.pem --state state.pem --key-out - --out %1$s.csr --ticket %1$s";

    List<Result> results =
        race(List.of(line.formatted("ticket.pem"), line.formatted("second.pem")));

    assertThat(results).map(Result::status).containsExactlyInAnyOrder(0, 2);
    assertThat(results).filteredOn(result -> !result.out().isEmpty()).hasSize(1);
  }

  @Test
  void aStateThatAnotherProcessHoldsIsLeftAlone() throws IOException {
    try (FileChannel state =
        FileChannel.open(folder.resolve("state.pem"), StandardOpenOption.WRITE)) {
      state.lock();

      assertThat(programs.kegver(words(FINISH + "ticket.pem")).assertStatus(2).err())
          .contains("another kegver is finishing");
    }
  }

  /** The kill comes a seeded time after the run has reached the given point. */
  @ParameterizedTest
  @CsvSource({"start, 800", "record, 1", "record, 500", "key.pem, 1", "request.pem, 1"})
  void aKilledRequestRunAgainGivesTheOneKey(String point, int maxMillis) throws Exception {
    Path state = folder.resolve("state.pem");
    long unrecorded = Files.size(state);
    try (Running first = programs.start(Build.command(), words(FINISH + "ticket.pem"))) {
      first.until(
          () ->
              switch (point) {
                case "start" -> true;
                case "record" -> state.toFile().length() != unrecorded;
                default -> Files.exists(folder.resolve(point));
              });
      Thread.sleep(Seeded.random(point).nextInt(maxMillis));
    }

    // A state is gone only if the run had finished.
    if (Files.exists(state)) {
      if (!point.equals("start")) {
        assertThat(programs.kegver(words(FINISH + "second.pem")).assertStatus(2).err())
            .contains("has met another ticket");
      }
      programs.kegver(words(FINISH + "ticket.pem")).assertStatus(0);
    }

    assertThat(state).doesNotExist();
    Verifier verifier = TestCa.verifier().at(Ticket.read(TestCa.sample("ticket.pem")).issuedAt());
    Report report = verifier.verify(Files.readAllBytes(folder.resolve("request.pem")));
    assertThat(report.isOk()).as(report.reason()).isTrue();
    assertThat(report.keyHash()).isEqualTo(verifier.verify(TestCa.sample("request.csr")).keyHash());
    Openssl openssl = new Openssl(programs);
    assertThat(openssl.run("pkey -pubout -in key.pem"))
        .isEqualTo(openssl.run("req -pubkey -noout -in request.pem"));
  }

  private List<Result> race(List<String> lines) {
    List<Running> racers = new ArrayList<>();
    try {
      lines.forEach(line -> racers.add(programs.start(Build.command(), words(line))));
      return racers.stream().map(Running::await).toList();
    } finally {
      racers.forEach(Running::close);
    }
  }

  private void samples(String... names) throws IOException {
    for (String name : names) {
      Files.write(folder.resolve(name), TestCa.sample(name));
    }
  }
}
