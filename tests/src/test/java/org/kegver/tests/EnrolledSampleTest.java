package org.kegver.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyFactory;
import java.security.spec.X509EncodedKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.kegver.TestCa;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.pkix.Request;

/** A folder that `enroll` and `renew` once wrote, which every later release must go on with. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "links need a privilege")
@Tag("slow")
class EnrolledSampleTest extends ClientFixture {
  private static final Path SAMPLE = Build.ROOT.resolve("tests/src/test/resources/enrolled/v1");

  @BeforeEach
  void copySample() throws IOException {
    for (String version : List.of("versions/2", "versions/3")) {
      Path copy = Files.createDirectories(file("out/" + version));
      try (Stream<Path> files = Files.list(SAMPLE.resolve(version))) {
        for (Path file : files.toList()) {
          Files.copy(file, copy.resolve(file.getFileName()));
        }
      }
      Files.write(copy.resolve("params.pem"), TestCa.sample("params.pem"));
    }
    Files.createSymbolicLink(file("out/current"), Path.of("versions/2"));
    for (String name : List.of("key.pem", "cert.pem", "chain.pem", "fullchain.pem")) {
      Files.createSymbolicLink(file("out/" + name), Path.of("current", name));
    }
  }

  @Test
  void itsCertificateItsServiceAndItsOwedReloadAreStillKnown() throws IOException {
    clockOffset = Duration.between(Instant.now(), Instant.parse("2027-01-01T00:00:00Z"));

    // The sample's service is long gone, and this proxy says so without calling its port.
    try (LoopbackProxy gone = new LoopbackProxy(server.port(), head -> 502)) {
      variables.put("HTTPS_PROXY", gone.address());
      // With no code, this would fail if it did not know the service from ca.json.
      String same = "enroll --out out --ca https://localhost:18743 --ca-file";
      assertThat(kegver(same, SAMPLE.resolve("tls.pem").toString()).assertStatus(0).out())
          .contains("has a valid certificate", "63FD64409941A204382DBA46ACE39FD9");
      kegver("renew out --reload", "touch reloaded").assertStatus(0);
      assertThat(gone.heads()).isNotEmpty().allMatch(head -> head.contains(" localhost:18743 "));
    }
    assertThat(file("reloaded")).exists();
  }

  @Test
  void itsLastFailureAndItsReloadCommandAreStillRead() throws IOException {
    clockOffset = Duration.between(Instant.now(), Instant.parse("2027-01-01T00:00:00Z"));
    assertThat(kegver("status out").assertStatus(1).out()).contains("reload", "Failure: none");
    for (String name : List.of("last-failure.json", "reload-command.txt")) {
      Files.copy(SAMPLE.resolveSibling("kept-v1").resolve(name), file("out/" + name));
    }
    programs().run("chmod", "-R", "go-w", "out").assertStatus(0);

    assertThat(kegver("status out").assertStatus(1).out())
        .contains("2026-12-30T11:30:00Z, the new certificate is in place");
    try (LoopbackProxy gone = new LoopbackProxy(server.port(), head -> 502)) {
      variables.put("HTTPS_PROXY", gone.address());
      kegver("renew out").assertStatus(0);
    }
    assertThat(file("reloaded")).exists();
    kegver("status out").assertStatus(0);
  }

  @Test
  void itsUnfinishedKeyIsFinishedAsItWasBegun() throws Exception {
    Files.createSymbolicLink(file("out/pending"), Path.of("versions/3"));
    String requester = "code-69e096fcd099c362";
    relay.next(
        "requester", call -> call.pass(answer -> answer.replaceFirst("code-\\w+", requester)));
    relay.next("enrollments", call -> call.answer(201, certified(call.body())));

    kegver(enroll()).assertStatus(0);

    assertFinished();
    assertThat(relay.bodies("tickets")).isEmpty();
    assertThat(pair("out").key().hash().hex())
        .isEqualTo("4f7b54d643658cc8e3896f40dfec7c468c7a8e62f95851dc1ecc7333691a931e");
  }

  private static String certified(String request) throws Exception {
    byte[] key = Request.read(request.getBytes(UTF_8)).key().canonical().toArray();
    return new Json()
        .put(
            "certificate",
            TestCa.certificatePem(
                KeyFactory.getInstance("EC").generatePublic(new X509EncodedKeySpec(key))))
        .put("chain", TestCa.caCertificatePem())
        .toString();
  }
}
