package org.kegver.ca;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.kegver.Edits;
import org.kegver.Vectors;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.format.Tag;

/** What refused requests can store. */
class GateRefusalsTest extends GateFixture {
  @Test
  void aLargeRefusedRequestLeavesOnlyItsHash() throws IOException {
    Bytes request = withSubjectOf(200_000);

    JsonNode record = parse(gate.decide("enforce", request.toArray()).auditRecord());

    assertThat(record.get("decision").asText()).isEqualTo("not-verified");
    assertThat(record.get("request").isNull()).isTrue();
    assertThat(record.get("omittedRequest").asText()).isEqualTo(request.sha256().hex());
    assertThat(folder.resolve("archive")).doesNotExist();
    assertThat(Files.size(folder.resolve("log/audit.jsonl"))).isLessThan(1500);
  }

  @Test
  void refusalsShareADailyQuotaThatNeverKeepsOutEvidence() throws IOException {
    for (int i = 0; i < 40; i++) {
      gate.decide("enforce", withSubjectOf(60_000 + i).toArray());
    }

    assertThat(log()).hasSize(40);
    assertThat(archived().stream().mapToLong(file -> file.toFile().length()).sum())
        .isBetween(900_000L, 1L << 20);
    assertThat(isArchived(gate, "enforce", withSubjectOf(61_000))).isFalse();
    assertThat(isArchived(gate, "enforce", withSubjectOf(60_000))).as("sent before").isTrue();
    assertThat(isArchived(gate, "audit", withSubjectOf(200_000))).as("allowed").isTrue();
    assertThat(gate.decide("enforce", GOOD.request()).receipt()).isPresent();
    Gate tomorrow = gate.withClock(Clock.offset(Vectors.CLOCK, Duration.ofDays(1)));
    assertThat(isArchived(tomorrow, "enforce", withSubjectOf(61_000))).isTrue();
  }

  private static boolean isArchived(Gate gate, String profile, Bytes request) {
    return parse(gate.decide(profile, request.toArray()).auditRecord()).get("request").isTextual();
  }

  private static Bytes withSubjectOf(int length) {
    Bytes name = DerWriter.sequence(DerWriter.oid("2.5.4.3"), DerWriter.utf8("a".repeat(length)));
    return Edits.replace(
        Bytes.of(PLAIN), "0.1", DerWriter.sequence(DerWriter.setOf(Tag.SET, List.of(name))));
  }
}
