package org.kegver.web.internal.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.KeyPair;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.ExtensionsGenerator;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequestBuilder;
import org.kegver.Prover;
import org.kegver.TestCa;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.evidence.sibling.ledger.LedgerCheck;
import org.kegver.evidence.sibling.ledger.LedgerCheck.Fault;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.internal.proof.TicketKey;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.web.Reply;
import org.kegver.web.TestService;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.security.Role;

/** What an auditor does with a service's ledger. */
public final class Ledgers {
  private Ledgers() {}

  public static String export(TestService service) {
    return service.as(Role.OFFICER).get("/api/v1/ledger").assertStatus(200).text();
  }

  public static List<Bytes> keys(TestService service) {
    return Checkpoint.readKeys(service.file("ledger.pem").getBytes(UTF_8));
  }

  public static LedgerCheck anchors(List<Bytes> keys, String kept) throws IOException {
    LedgerCheck check = new LedgerCheck(keys);
    Checkpoint.readAll(stream(kept), check::keep);
    return check;
  }

  /** The false records, and then the fault of the chain. */
  public static List<Fault> faults(String export, LedgerCheck check) throws IOException {
    List<Fault> faults = new ArrayList<>();
    check
        .run(stream(export), entry -> check.checkRecord(entry).get().ifPresent(faults::add))
        .ifPresent(faults::add);
    return faults;
  }

  public static void assertSound(TestService service) throws IOException {
    String export = export(service);
    assertThat(faults(export, anchors(keys(service), service.file("checkpoints.jsonl")))).isEmpty();
  }

  /** A checkpoint from whoever has stolen the service's key. */
  public static Checkpoint signWithKeyOf(TestService service, long seq, Bytes hash)
      throws FormatException {
    Bytes der =
        UserFile.read(service.file("ledger-key.pem").getBytes(UTF_8)).one(FileKind.PRIVATE_KEY);
    return Checkpoint.sign(seq, hash, Instant.EPOCH, TicketKey.decode(der).secret());
  }

  public static LedgerEntry withBody(LedgerEntry entry, String body) {
    assertThat(body).isNotEqualTo(entry.body());
    return new LedgerEntry(entry.seq(), entry.time(), entry.kind(), body);
  }

  /** A request with no transcript, for the key and the names of an enrollment. */
  public static byte[] plainRequest(TestService.Enrolled enrolled) throws Exception {
    String name = enrolled.code().name();
    ExtensionsGenerator extensions = new ExtensionsGenerator();
    extensions.addExtension(
        Extension.subjectAlternativeName,
        false,
        new GeneralNames(new GeneralName(GeneralName.dNSName, name)));
    KeyPair key = enrolled.result().keyPair();
    return new JcaPKCS10CertificationRequestBuilder(new X500Name("CN=" + name), key.getPublic())
        .addAttribute(PKCSObjectIdentifiers.pkcs_9_at_extensionRequest, extensions.generate())
        .build(Pki.signer(key.getPrivate()))
        .getEncoded();
  }

  public static long renew(TestService service, TestService.Enrolled enrolled) throws Exception {
    return number(
        service.as(enrolled).post("/api/v1/enrollments", plainRequest(enrolled)).assertStatus(201));
  }

  /** Hands back another CA's certificate for the key, and returns its serial number. */
  public static String handBack(
      TestService service, TestService.Code code, Prover.Result made, int inDays)
      throws FormatException {
    String pem =
        TestCa.outsideCertificatePem(
            made.keyPair().getPublic(),
            "CN=" + code.name(),
            service.clock().instant().plus(Duration.ofDays(inDays)));
    Certificate certificate = Certificate.readAll(pem.getBytes(UTF_8)).get(0);
    service
        .as(code)
        .post(
            "/api/v1/certificates",
            new Json().put("certificates", List.of(base64(certificate.encoded()))))
        .assertStatus(200);
    return certificate.serialHex();
  }

  public static long number(Reply reply) {
    return reply.json().required("enrollment").asLong();
  }

  private static InputStream stream(String text) {
    return new ByteArrayInputStream(text.getBytes(UTF_8));
  }

  public static String base64(Bytes der) {
    return Base64.getEncoder().encodeToString(der.toArray());
  }
}
