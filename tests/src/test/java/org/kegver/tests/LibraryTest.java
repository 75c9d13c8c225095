package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.client.EnrollmentException;
import org.kegver.client.RenewingCertificate;
import org.kegver.sibling.pkix.Certificate;

/** How the library enrolls, renews and fails. */
class LibraryTest extends LibraryFixture {
  private static final Duration SECOND = Duration.ofSeconds(1);

  private final List<RuntimeException> failures = new CopyOnWriteArrayList<>();

  @Test
  void aFilledFolderStartsWithoutACodeOrTheService() throws Exception {
    RenewingCertificate first = start(intoFolder().ca(relay.url()));
    first.close();
    Files.delete(file("code.txt"));
    relay.close();

    assertThat(start(intoFolder().ca(relay.url())).chain()).isEqualTo(first.chain());
    assertThat(start(fromFolder()).chain()).isEqualTo(first.chain());
    assertThat(mode("out/current/key.pem")).isEqualTo("rw-------");
    assertThatThrownBy(() -> start(fromFolder().san("other.kegver.test")))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("for other names");
  }

  @Test
  void theCommandAndTheApplicationRenewOneFolder() throws Exception {
    kegver(enroll(server.url())).assertStatus(0);
    List<X509Certificate> renewed = new CopyOnWriteArrayList<>();
    RenewingCertificate certificate = start(fromFolder().onRenewal(renewed::add));

    certificate.renewNow();
    assertThat(certificate.chain().get(0).getSerialNumber()).isEqualTo(pair("out").serial());
    kegver("renew out --force").assertStatus(0);

    await(() -> renewed.size() == 2);
    assertThat(certificate.chain().get(0)).isEqualTo(renewed.get(1));
    assertThat(renewed.get(1).getSerialNumber()).isEqualTo(pair("out").serial());
  }

  @Test
  void aRevocationIsReportedAndOnlyAStartEnrollsAgain() throws Exception {
    RenewingCertificate certificate =
        start(intoFolder().checkEvery(SECOND).onFailure(failures::add));
    String order =
        "{\"reason\":\"unspecified\",\"serial\":\"%s\"}".formatted(pair("out").serialHex());
    assertThat(server.admin("/api/v1/revocations", order).statusCode()).isEqualTo(200);

    await(() -> !failures.isEmpty());
    certificate.close();

    assertThat(failures.get(0))
        .isInstanceOf(EnrollmentException.Refused.class)
        .hasMessageContaining("was revoked");
    assertThatThrownBy(() -> start(fromFolder())).isInstanceOf(EnrollmentException.Refused.class);
    assertThat(start(intoFolder().code(server.code(NAME, 1))).chain())
        .isNotEqualTo(certificate.chain());
  }

  @Test
  void aFailedRenewalIsReportedAndFinishedWithTheSameKey() throws Exception {
    String token = ClusterTokens.sign("library", "retried");
    RenewingCertificate certificate =
        start(
            at(server)
                .ca(relay.url())
                .jwt(() -> token)
                .maxWait(Duration.ZERO)
                .checkEvery(SECOND.multipliedBy(2))
                .onFailure(
                    failure -> {
                      failures.add(failure);
                      throw new AssertionError("a callback's own fault");
                    }));
    List<X509Certificate> first = certificate.chain();
    relay.next("enrollments", call -> call.forward(), call -> call.answer(500, ""));

    assertThatThrownBy(certificate::renewNow).isInstanceOf(EnrollmentException.Unavailable.class);
    assertThat(certificate.lastFailure()).containsInstanceOf(EnrollmentException.Unavailable.class);
    assertThat(certificate.chain()).isEqualTo(first);

    await(() -> certificate.lastFailure().isEmpty());
    assertThat(certificate.chain()).isNotEqualTo(first);
    assertThat(failures).singleElement().isInstanceOf(EnrollmentException.Unavailable.class);
    assertThat(relay.bodies("tickets")).hasSize(2);
  }

  @Test
  void aWorkloadKeepsItsNamesAndItsKeyUntilItIsAnotherPod() throws Exception {
    AtomicReference<String> token = new AtomicReference<>(ClusterTokens.sign("kept", "one"));
    RenewingCertificate certificate =
        start(at(server).jwt(token::get).san("kept.pods.test").keepKey(true));
    X509Certificate first = certificate.chain().get(0);

    certificate.renewNow();
    assertThat(certificate.chain().get(0)).isNotEqualTo(first);
    assertThat(certificate.chain().get(0).getPublicKey()).isEqualTo(first.getPublicKey());

    token.set(ClusterTokens.sign("kept", "two"));
    certificate.renewNow();
    assertThat(certificate.chain().get(0).getPublicKey()).isNotEqualTo(first.getPublicKey());
    assertThat(certificate.chain().get(0).getSubjectAlternativeNames()).hasSize(1);
  }

  @Test
  void theSettingsReachTheFolder() throws Exception {
    Files.writeString(file("token"), ClusterTokens.sign("settings", "one") + "\r\n");
    Certificate tls = Certificate.readAll(Files.readAllBytes(file("tls.pem"))).get(0);
    String pin = tls.encoded().sha256().hex();
    String other = "0".repeat(64);
    RenewingCertificate.Builder settings =
        fromFolder().ca(server.url()).keyType(KeyType.EC_P256).jwtFile(file("token"));

    assertThatThrownBy(() -> start(settings.caFingerprint(other)))
        .isInstanceOf(EnrollmentException.Unavailable.class);
    assertThatThrownBy(() -> start(at(server).codeFile(file("code.txt")).fingerprint(other)))
        .hasMessageContaining("not the parameters that you expect");
    RenewingCertificate certificate =
        start(
            settings
                .caFingerprint(pin)
                .password("correct horse".toCharArray())
                .renewBefore(Duration.ofMinutes(1)));
    certificate.close();

    assertThat(certificate.renewsAt())
        .isEqualTo(certificate.chain().get(0).getNotAfter().toInstant().minusSeconds(60));
    assertThat(text("out/key.pem")).contains("ENCRYPTED");
    assertThat(text("out/current/jwt-file.txt")).isEqualTo(file("token").toString());
    assertThatThrownBy(() -> start(fromFolder())).hasMessageContaining("give its password");
    assertThatThrownBy(() -> start(fromFolder().subject("CN=other")))
        .hasMessageContaining("for other names");
  }

  @Test
  @Tag("slow")
  @EnabledOnOs(value = OS.LINUX, disabledReason = "it reads /proc/locks")
  void aSecondUserOfTheFolderInThisProcessLeavesItLocked() throws Exception {
    List<String> seen = new CopyOnWriteArrayList<>();
    relay.next(
        "enrollments",
        call -> {
          seen.add(kegver(enroll()).err());
          seen.add(Files.readString(Path.of("/proc/locks")));
          call.answer(400, "");
        });

    kegver(enroll());

    assertThat(seen.get(0)).contains("another kegver is working");
    assertThat(seen.get(1)).contains(":" + Files.getAttribute(file("out/.lock"), "unix:ino") + " ");
  }

  @Test
  void closeEndsTheThread() throws Exception {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    RenewingCertificate certificate = inMemory(server);
    Set<Thread> own = new HashSet<>(Thread.getAllStackTraces().keySet());
    own.removeIf(thread -> before.contains(thread) || !thread.getName().equals("kegver-renewal"));

    certificate.close();

    assertThat(own).singleElement().matches(thread -> thread.isDaemon() && !thread.isAlive());
    assertThatThrownBy(certificate::renewNow).isInstanceOf(IllegalStateException.class);
    assertThat(certificate.toString()).matches("RenewingCertificate\\[serial \\w+, expires \\S+]");
  }

  @Test
  void errorsAreTypedAndHoldNoSecret() {
    assertThatThrownBy(() -> start(at(server).code("kgv_code_SECRET")))
        .isInstanceOfSatisfying(
            EnrollmentException.Refused.class, refused -> assertThat(refused.code()).isNotEmpty())
        .hasMessageNotContaining("SECRET");
    assertThatThrownBy(() -> start(at(server).code("kgv_code_SECRET\nmore")))
        .isInstanceOf(InputException.class)
        .hasMessageNotContaining("SECRET");
    assertThatThrownBy(() -> start(at(server).jwt(() -> "SECRET")))
        .isInstanceOf(InputException.class)
        .hasMessageNotContaining("SECRET");
    assertThatThrownBy(() -> start(at(server))).hasMessage("a code or a JWT is needed to enroll");
    assertThatThrownBy(() -> start(intoFolder().caFile(server.file("ca.pem"))))
        .isInstanceOf(EnrollmentException.Unavailable.class)
        .hasMessageContaining("is not trusted");
  }

  /** It has only the library's own dependencies, and a home in which any file would show. */
  @Test
  @Tag("slow")
  void theGuideRunsInMemoryAndWritesAndPrintsNothing() throws Exception {
    String guide = Files.readString(Build.ROOT.resolve("docs/certificates/java.md"));
    String lines =
        Pattern.compile("(?s)```java\\R(.*?)```")
            .matcher(guide)
            .results()
            .findFirst()
            .orElseThrow()
            .group(1)
            .replace("https://localhost:8443", server.url())
            .replace(".folder(Path.of(\"shop\"))", "");
    Files.writeString(
        file("Guide.java"),
        """
        import java.net.http.*;
        import java.nio.file.*;
        import org.kegver.client.*;
        class Guide {
          public static void main(String[] arguments) {
            %s
            certificate.renewNow();
          }
        }
        """
            .formatted(lines.replace(".start()", ".keyType(org.kegver.KeyType.EC_P256).start()")));
    List<String> jars =
        list(Build.command().getParent().resolveSibling("lib").toString()).stream()
            .filter(jar -> jar.matches("(kegver-(core|client)|bcprov|jackson-core|methanol).*"))
            .map(jar -> Build.command().getParent().resolveSibling("lib").resolve(jar).toString())
            .toList();
    List<String> before = list("");

    Programs.Result result =
        Programs.in(folder)
            .withVariable("HOME", folder.toString())
            .run(
                "java",
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                String.join(File.pathSeparator, jars),
                "Guide.java")
            .assertStatus(0);

    assertThat(result.out() + result.err()).isEmpty();
    assertThat(list("")).isEqualTo(before);
  }

  private RenewingCertificate.Builder intoFolder() {
    return at(server).codeFile(file("code.txt")).folder(file("out"));
  }

  private RenewingCertificate.Builder fromFolder() {
    return RenewingCertificate.builder().proxy("").folder(file("out"));
  }
}
