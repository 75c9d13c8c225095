package org.kegver.cli.internal.enroll;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.client.sibling.RenewalPauses;

/** When {@code renew --watch} visits a folder, by a clock that the test moves. */
class RenewalWatchTest {
  private Instant now = Instant.EPOCH;

  @Test
  void itBacksOffAndForgetsAFolderThatIsGone(@TempDir Path folder) throws IOException {
    StringWriter log = new StringWriter();
    PrintWriter out = new PrintWriter(log);
    InstantSource time = () -> now;
    Shell shell =
        new Shell(
            folder,
            Map.of(),
            InputStream.nullInputStream(),
            out,
            out,
            time.withZone(ZoneOffset.UTC),
            false);
    FolderArguments folders = new FolderArguments();
    folders.all = true;
    folders.paths = List.of(Path.of("etc"));
    Path versions = Files.createDirectories(folder.resolve("etc/www/versions"));
    List<Instant> visits = new ArrayList<>();
    RenewalWatch watch =
        new RenewalWatch(
            shell,
            folders,
            name -> {
              visits.add(now);
              return Exit.PEER_FAILED;
            });

    while (visits.size() < 4) {
      now = now.plus(watch.round());
    }
    for (int i = 0; i < 3; i++) {
      assertThat(Duration.between(visits.get(i), visits.get(i + 1)))
          .isBetween(Duration.ofSeconds(5L << i), Duration.ofSeconds(10L << i));
    }
    now = now.minus(Duration.ofDays(1));
    watch.round();
    assertThat(visits).hasSize(5);
    Files.delete(versions);
    watch.round();
    assertThat(log.toString()).containsSubsequence("Watching", "again at", "No longer watching");
  }

  @Test
  void pausesHaveJitterAndBounds() {
    Instant end = now.plus(Duration.ofDays(90));
    Instant soon = now.plusSeconds(400);

    assertThat(RenewalPauses.afterFailure(now, 9999, end, 0)).hasMinutes(30);
    assertThat(RenewalPauses.afterFailure(now, 9999, end, 1)).hasHours(1);
    assertThat(RenewalPauses.afterFailure(now, 9999, soon, 1)).hasSeconds(100);
    assertThat(RenewalPauses.afterSuccess(now, end.minusSeconds(9), end, 1)).hasHours(1);
    assertThat(RenewalPauses.afterSuccess(now, now.plusSeconds(300), soon, 1)).hasSeconds(310);
    assertThat(RenewalPauses.afterSuccess(now, now, soon, 0)).hasSeconds(200);
  }
}
