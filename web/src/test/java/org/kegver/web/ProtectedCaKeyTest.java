package org.kegver.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.PublicKey;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.operator.jcajce.JcaContentVerifierProviderBuilder;
import org.bouncycastle.pkcs.PKCS10CertificationRequest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.Prover;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;
import org.kegver.web.TestService.Code;
import org.kegver.web.TestService.Enrolled;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.issuer.IssuingCas;
import org.kegver.web.internal.start.CsrCommand;

/** The CA's key is in SoftHSM or under a password, and {@code kegver ca-csr} makes it there. */
@Tag("slow")
class ProtectedCaKeyTest {
  private final Path folder = TestService.newFolder();

  @Test
  void aTokenMayGoAwayAndAnEarlierKeyInItStillSignsItsCrl() throws Exception {
    SoftHsm hsm = new SoftHsm();
    PublicKey rsa = install("First", request("rsa-2048", hsm.settings("first")));
    String id =
        IssuingCas.id(Pki.certificates(Files.readAllBytes(folder.resolve("ca.pem"))).get(0));
    DataFolder.open(folder.resolve("kept-cas"))
        .ensure(id + "-key.pem", () -> "The PRIVATE KEY from before it went into the token.");
    Enrolled first;
    try (TestService service = TestService.startIn(folder, hsm.settings("first"))) {
      first = service.enroll();
      first.certificate().verify(rsa);
      Code code = service.newCode();
      Prover.Result waiting = service.request(code);

      hsm.unplug();
      Readiness.assertNotReady(service, "HSM");
      Calls.enroll(service.as(code), waiting).assertProblem(503, "issuer-unavailable");
      hsm.plugIn();

      Readiness.assertReady(service);
      String issued =
          Calls.enroll(service.as(code), waiting).assertStatus(200).field("certificate");
      Pki.certificates(issued.getBytes(UTF_8)).get(0).verify(rsa);
    }
    PublicKey ec = install("Second", request("ec-p384", hsm.settings("second")));
    hsm.unplug();

    try (TestService service = TestService.startIn(folder, hsm.settings("second"))) {
      Readiness.assertNotReady(service, "HSM");
      hsm.plugIn();
      service.enroll().certificate().verify(ec);
      Calls.compromise(service, first.keyHash()).assertStatus(200);

      var crl = Calls.crl(service.nobody().get("/api/v1/ca/issuers/" + id + "/crl").bytes());
      crl.verify(rsa);
      assertThat(crl.isRevoked(first.certificate())).isTrue();
    }
    try (Stream<Path> kept = Files.list(folder.resolve("kept-cas"))) {
      assertThat(kept.toList())
          .hasSize(4)
          .allSatisfy(file -> assertThat(file).content().doesNotContain("PRIVATE", SoftHsm.PIN));
    }
  }

  @Test
  void aWrongPinIsTriedOnceHoweverOftenTheProgramStarts() throws Exception {
    SoftHsm hsm = new SoftHsm();
    Files.writeString(hsm.pinFile(), "not-the-pin");
    assertThat(run(2, hsm.settings("key"))).contains("refused the PIN").doesNotContain("not-the");

    // The right PIN would pass if any were tried.
    Files.writeString(hsm.pinFile(), SoftHsm.PIN);
    String refusal = run(2, hsm.settings("key"));
    Files.delete(Path.of(refusal.replaceFirst("(?s).* delete ", "").strip()));

    assertThat(request("ec-p256", hsm.settings("key")))
        .isEqualTo(request("ec-p256", hsm.settings("key")));
    hsm.unplug();
    assertThat(run(3, hsm.settings("key"))).contains("is not there");
  }

  @Test
  void aKeyFileIsMadeOnceAndAMistakeMakesNone() throws Exception {
    assertThat(run(2, "--kegver.pkcs12.token=test")).contains("no such setting");
    assertThat(run(2, "--kegver.pkcs11.token=test")).contains("needs library");
    assertThat(run(2, "--kegver.pkcs11.pin=73914")).doesNotContain("73914");
    assertThat(run(2, "--kegver.ca-key.password-env=NOT_SET_HERE")).contains("is not set");
    assertThat(folder).isEmptyDirectory();

    assertThat(request("ec-p256")).isEqualTo(request("ec-p256"));
    assertThat(run(2, "--key-type=rsa-2048")).contains("that key is ec-p256");
    assertThat(request("rsa-2048", "--kegver.ca-key.file=rsa.pem").getAlgorithm()).isEqualTo("RSA");
  }

  @Test
  void aKeyThatTheServiceWouldNotFindIsToBeMoved() throws Exception {
    assertThat(run(0)).doesNotContain("move");
    Files.delete(folder.resolve("ca.csr"));

    assertThat(run(0, "--kegver.ca-key.file=next.pem"))
        .contains("move " + folder.resolve("next.pem") + " to " + folder.resolve("ca-key.pem"));
  }

  @Test
  void theDevelopmentKeyIsNotCertified() {
    assertThat(run(2, "--data=" + TestService.shared().folder())).contains("development CA's key");
  }

  private PublicKey install(String name, PublicKey key) throws Exception {
    OwnCa ca = new OwnCa(name).key(new KeyPair(key, null)).under(new OwnCa("Root"));
    Files.writeString(folder.resolve("ca.pem"), Pki.pemOf(ca.chain()));
    return key;
  }

  /** The key of a new CSR, which must be signed by it and ask for a CA. */
  private PublicKey request(String type, String... settings) throws Exception {
    run(
        0,
        Stream.concat(Stream.of("--key-type", type), Stream.of(settings)).toArray(String[]::new));
    Path file = folder.resolve("ca.csr");
    PKCS10CertificationRequest request =
        new PKCS10CertificationRequest(
            UserFile.read(Files.readAllBytes(file)).one(FileKind.REQUEST).toArray());
    Files.delete(file);
    PublicKey key = Pki.publicKey(request.getSubjectPublicKeyInfo());
    assertThat(request.isSignatureValid(new JcaContentVerifierProviderBuilder().build(key)))
        .isTrue();
    assertThat(BasicConstraints.fromExtensions(request.getRequestedExtensions()).isCA()).isTrue();
    return key;
  }

  private String run(int status, String... settings) {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream out = new PrintStream(printed, true, UTF_8);
    Stream<String> fixed =
        Stream.of("--data=" + folder, "--subject=CN=Issuing", "--out=" + folder.resolve("ca.csr"));
    int exit =
        CsrCommand.run(out, out, Stream.concat(fixed, Stream.of(settings)).toArray(String[]::new));
    assertThat(exit).as(printed.toString(UTF_8)).isEqualTo(status);
    return printed.toString(UTF_8);
  }
}
