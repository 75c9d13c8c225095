package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.cli.internal.Cli;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.sharedkey.share.Samples;
import org.kegver.protocols.internal.sharedkey.share.ShareCodec;
import org.kegver.protocols.sibling.ShareMixing;
import org.kegver.protocols.sibling.SharedResharing;
import org.kegver.sibling.base.FormatException;

/** The command, as s0 and s1 replace s2 with s3. */
class SharedReshareTest {
  private static final List<String> NEW = List.of("s0", "s1", "s3");

  @TempDir Path folder;
  private SharedServers servers;
  private String run;

  @BeforeEach
  void plan() throws IOException, FormatException {
    servers = SharedServers.create(folder, 3, 512);
    for (KeyShare share : Samples.deal(512, 2, List.of("s0", "s1", "s2"))) {
      Files.writeString(
          folder.resolve(share.name() + "/share.pem"),
          ShareCodec.pem(share, null, new SecureRandom()));
    }
    kegver(
        0,
        "shared init --dir s3 --name s3 --address 127.0.0.1:" + SharedServers.freePorts(1).get(0));
    kegver(0, "shared reshare --dir s0 --new-key");
    kegver(0, "shared reshare --dir s1 --new-key");
    assertThat(
            kegver(
                0,
                "shared reshare --dir s0 --write-plan plan.pem s0/next/s0.crt s1/next/s1.crt s3/s3.crt"))
        .contains("any 2 of s0, s1, s3", "Not dealing: s2.")
        .doesNotContain("lost for good");
    String fingerprint =
        SharedResharing.read(Files.readAllBytes(folder.resolve("plan.pem"))).fingerprint();
    run = "shared reshare --plan plan.pem --approve " + fingerprint.toUpperCase(Locale.ROOT);
  }

  @Test
  @Tag("slow")
  void aProcessIsKilledAsItStoresItsShareAndASecondRunFinishes() {
    List<Running> first = NEW.stream().map(this::start).toList();
    try {
      first.get(1).until(() -> Files.exists(folder.resolve("s1/pending-1")));
      first.get(1).close();
      assertThat(List.of(first.get(0).await().status(), first.get(2).await().status()))
          .isSubsetOf(0, 3);
    } finally {
      first.forEach(Running::close);
    }
    List<JsonNode> reports =
        servers.all(i -> start(NEW.get(i))).stream().map(SharedServers::json).toList();

    PromisedJson.assertShape("shared reshare", reports);
    assertThat(reports).containsOnly(reports.get(0));
    assertThat(ShareMixing.canSign(shares("s1", "s3"))).isTrue();
    assertThat(ShareMixing.canSign(shares("s0", "s2"))).isFalse();
    NEW.forEach(
        name -> assertThat(folder.resolve(name)).isDirectoryNotContaining(Files::isDirectory));
  }

  @Test
  void mistakesAreNamedAndChangeNothing() throws Exception {
    byte[] share = Files.readAllBytes(folder.resolve("s0/share.pem"));
    String plan = "shared reshare --dir s0 --write-plan other.pem ";
    assertThat(kegver(2, "shared reshare --dir s0")).contains("give one of");
    assertThat(kegver(2, "shared reshare --dir s0 --new-key --threshold 3"))
        .contains("goes with --write-plan");
    assertThat(kegver(2, plan + "s0/s0.crt s1/next/s1.crt")).contains("old TLS key");
    assertThat(kegver(2, plan + "s0/next/s0.crt s3/s3.crt")).contains("--dealers");
    assertThat(kegver(2, "shared reshare --dir s0 --plan plan.pem")).contains("needs --approve");
    assertThat(kegver(2, run + "0 --dir s0")).contains("not the fingerprint");
    String cluster =
        SharedResharing.read(Files.readAllBytes(folder.resolve("plan.pem")))
            .newCluster()
            .fingerprint();
    assertThat(kegver(2, "shared reshare --dir s0 --plan plan.pem --approve " + cluster))
        .contains("New cluster");
    assertThat(kegver(2, run + " --dir s2")).contains("s2 takes no part");
    assertThat(kegver(3, run + " --dir s0 --wait 1"))
        .contains("s1 at ", "s3 at ", "nothing has changed", "stop `kegver shared serve`");
    assertThat(folder.resolve("s0/share.pem")).hasBinaryContent(share);
  }

  @Test
  void aPlanThatNeedsEveryServerSaysSo() {
    String plan = "shared reshare --dir s0 --write-plan all.pem s0/next/s0.crt s1/next/s1.crt";
    assertThat(kegver(0, plan)).contains("all 2 servers", "lost for good");
    assertThat(kegver(0, "inspect all.pem")).contains("all 2 servers", "lost for good");
  }

  @Test
  @Tag("slow")
  void theDemoReplacesALostServer() {
    Programs programs = Programs.in(folder).withTimeout(Duration.ofMinutes(10));
    Programs.Result demo = programs.kegver(Programs.words("shared demo --reshare --out demo"));
    assertThat(demo.assertStatus(0).out())
        .containsSubsequence(
            "any 2 of alice, bob, dave",
            "the same signature",
            "old share: the signature does not verify");
    assertThat(folder.resolve("demo/alice/public.pem"))
        .hasSameBinaryContentAs(folder.resolve("demo/stolen/public.pem"));
  }

  private Running start(String name) {
    return servers.programs().start(Build.command(), Programs.words(run + " --json --dir " + name));
  }

  private List<Path> shares(String... names) {
    return Stream.of(names).map(name -> folder.resolve(name + "/share.pem")).toList();
  }

  /** Runs a command in this process, and gives all that it printed on one line. */
  private String kegver(int status, String line) {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    Shell shell =
        new Shell(
            folder, Map.of(), InputStream.nullInputStream(), out, out, Clock.systemUTC(), false);
    assertThat(Cli.run(shell, Programs.words(line))).as("%s: %s", line, text).isEqualTo(status);
    return text.toString().replaceAll("\\s+", " ");
  }
}
