package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.Receipt;
import org.kegver.Vectors;

/** The plugin's jar among EJBCA's own classes, as the driver in src/test/ejbca finds it. */
@Tag("ejbca")
class RealEjbcaTest {
  private static final String EXTENSION = "org.kegver.ca.ejbca.ReceiptExtension";
  private static final List<String> REQUESTS =
      List.of(
          "rsa-2048", "ec-p256", "plain", "other-key", "rsa-1024", "long-length", "own-receipt");

  @TempDir private static Path temporary;
  private static String classPath;
  private static Path folder;

  @BeforeAll
  static void compileAndDrive() throws IOException {
    Path classes = temporary.resolve("classes");
    classPath =
        Stream.concat(
                Stream.of(classes, Build.pluginJar()),
                BuiltEjbca.jars(temporary.resolve("lib")).stream())
            .map(Path::toString)
            .collect(Collectors.joining(File.pathSeparator));
    Programs.in(Build.ROOT.resolve("tests/src/test/ejbca/org/kegver/tests/ejbca"))
        .withVariable("CLASSPATH", classPath)
        .run("javac", "-proc:none", "-d", classes.toString(), "Driver.java", "SoftCa.java")
        .assertStatus(0);
    folder = drive(EXTENSION);
  }

  @Test
  void ejbcaListsBothHooks() throws IOException {
    assertThat(outcome("processors").lines()).contains("KEGVER");
    assertThat(outcome("extensions").lines()).contains("KEGVER Receipt");
  }

  /** The entry was saved with a wrong OID, and as critical. */
  @ParameterizedTest
  @ValueSource(strings = {"fresh", "frozen"})
  void aStoredEntryPassesTheLookAheadStream(String row) throws IOException {
    assertThat(outcome(row))
        .isEqualTo(EXTENSION + " " + Receipt.OID + " critical=false {profile=if-present}");
  }

  @Test
  void withoutTheWhitelistItDoesNot() throws IOException {
    assertThat(drive("org.example.Other").resolve("frozen.out"))
        .content()
        .contains("SecurityException", EXTENSION);
  }

  @ParameterizedTest
  @CsvSource({
    "enforce.rsa-2048, rsa-2048",
    "enforce.ec-p256, ec-p256",
    "if-present.ec-p256, ec-p256",
    "audit.ec-p256, ec-p256",
    "stored, ec-p256"
  })
  void aVerifiedKeyGetsAReceiptThatTheCommandAccepts(String name, String request) throws Exception {
    assertThat(certificate(name).getNonCriticalExtensionOIDs()).contains(Receipt.OID);
    String arguments = "verify --params params.pem --ca-cert ca.pem --cert %s.out %s.csr";
    Programs.in(folder).kegver(arguments.formatted(name, request).split(" ")).assertStatus(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"if-present.plain", "audit.plain", "audit.other-key", "audit.rsa-1024"})
  void theLaxerModesIssueWithoutAReceipt(String name) throws Exception {
    assertThat(certificate(name).getExtensionValue(Receipt.OID)).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "enforce.plain, no-transcript",
    "enforce.other-key, bad-proof",
    "if-present.other-key, bad-proof",
    "if-present.rsa-1024, not-verified",
    // EJBCA's getter would mend this one's encoding.
    "long-length, malformed-transcript",
    "stale, key-mismatch",
    "not-stored, No PKCS#10 request",
    "override-barred, No PKCS#10 request"
  })
  void aRefusalSaysWhy(String name, String why) throws IOException {
    assertThat(outcome(name)).contains("KEGVER refused this request", why);
  }

  @Test
  void theProcessorMakesEjbcaTakeTheRequestsSubject() throws Exception {
    assertThat(certificate("audit.plain").getSubjectX500Principal().getName())
        .doesNotContain("named by the RA");
    assertThat(certificate("stored").getSubjectX500Principal().getName())
        .contains("named by the RA");
  }

  @ParameterizedTest
  @ValueSource(strings = {"override", "deleted"})
  void theseWaysRoundTheGateStillExistAndTheAuditListsThem(String name) throws Exception {
    assertThat(certificate(name)).isNotNull();
    String arguments = "audit --params params.pem --archive archive " + name + ".out";
    Programs.in(folder).kegver(arguments.split(" ")).assertStatus(1);
  }

  private static Path drive(String whitelist) throws IOException {
    Path run = Files.createDirectory(temporary.resolve(whitelist));
    for (String request : REQUESTS) {
      Files.write(run.resolve(request + ".csr"), Vectors.file(request + ".csr"));
    }
    Files.write(run.resolve("params.pem"), Vectors.file("params.pem"));
    Files.write(run.resolve("frozen.ser"), Vectors.resource("/ejbca/extension-v1.ser"));
    Files.writeString(
        run.resolve("gate.conf"),
        """
        parameters = params.pem
        audit-log = audit.jsonl
        archive = archive
        require-ticket = false
        profile.if-present = if-present
        profile.audit = audit
        """);
    Programs.in(run)
        .withVariable("CLASSPATH", classPath)
        .run("java", "-Dkegver.config=gate.conf", "org.kegver.tests.ejbca.Driver", whitelist)
        .assertStatus(0);
    return run;
  }

  private static String outcome(String name) throws IOException {
    return Files.readString(folder.resolve(name + ".out"));
  }

  private static X509Certificate certificate(String name) throws IOException, CertificateException {
    assertThat(outcome(name)).startsWith("-----BEGIN CERTIFICATE-----");
    try (InputStream in = Files.newInputStream(folder.resolve(name + ".out"))) {
      return (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(in);
    }
  }
}
