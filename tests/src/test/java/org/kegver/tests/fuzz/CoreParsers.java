package org.kegver.tests.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.kegver.tests.fuzz.Parser.FORMAT;
import static org.kegver.tests.fuzz.Parser.INPUT;
import static org.kegver.tests.fuzz.Parser.NEVER;
import static org.kegver.tests.fuzz.Parser.assertPrintable;
import static org.kegver.tests.fuzz.Parser.assertSame;
import static org.kegver.tests.fuzz.Seeds.core;
import static org.kegver.tests.fuzz.Seeds.der;

import java.math.BigInteger;
import java.nio.charset.Charset;
import java.security.KeyPair;
import java.security.interfaces.ECPrivateKey;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.x9.ECNamedCurveTable;
import org.kegver.Edits;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.Parameters;
import org.kegver.Prover;
import org.kegver.Receipt;
import org.kegver.Report;
import org.kegver.Seeded;
import org.kegver.TestCa;
import org.kegver.Ticket;
import org.kegver.Vectors;
import org.kegver.Verifier;
import org.kegver.ca.internal.keys.WeakKeys;
import org.kegver.internal.codec.TranscriptFields;
import org.kegver.internal.codec.TrapdoorFields;
import org.kegver.internal.proof.Curve;
import org.kegver.internal.proof.SecretKey;
import org.kegver.internal.proof.TicketKey;
import org.kegver.protocols.internal.transport.remotekey.PaddingHash;
import org.kegver.protocols.internal.transport.remotekey.SignatureScheme;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.format.Oids;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.CertifiedKey;
import org.kegver.sibling.pkix.DistinguishedName;
import org.kegver.sibling.pkix.PrivateKeys;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.pkix.SigningKey;

/** The parsers of kegver-core. */
final class CoreParsers {
  private static final char[] PASSWORD = {'p'};

  /** Of an EncryptedPrivateKeyInfo. */
  private static final String ITERATIONS = "0.1.0.1.1";

  /** One random block in 65,536 has good padding and looks like DER. It is still no key. */
  private static final Bytes OPENS_BY_CHANCE =
      Bytes.of(
          Base64.getDecoder()
              .decode(
                  "MGMwTwYJKoZIhvcNAQUNMEIwIQYJKoZIhvcNAQUMMBQEAXMCAQEwDAYIKoZIhvcNAgkF"
                      + "ADAdBglghkgBZQMEASoEEMPEj/juY0TfOylVVJjhsPoEEIji0Z/al1aeRCxgF2Ef950="));

  private CoreParsers() {}

  /** Text as users save or type it. */
  static List<Parser> texts() {
    String pem = new String(Vectors.file("ec-p256.csr"), UTF_8);
    Bytes request = Edits.der(pem);
    List<Bytes> files = new ArrayList<>(List.of(request, core("ticket.pem")));
    for (String charset : List.of("UTF-8", "UTF-16", "UTF-16LE", "UTF-32")) {
      files.add(Bytes.of(pem.getBytes(Charset.forName(charset))));
    }
    files.add(Bytes.utf8("{\"csr\":\"" + pem.replace("\n", "\\n").replace("+", "\\u002b") + "\"}"));
    files.add(Bytes.utf8("> " + pem.replace("\n", "\r\n> ") + TestCa.ticketKeyPem()));
    files.add(Bytes.of(Base64.getEncoder().encode(pem.getBytes(UTF_8))));
    files.add(Bytes.of(Base64.getMimeEncoder().encode(request.toArray())));
    return List.of(
        new Parser("file", FORMAT, file -> Request.read(file.toArray()), files),
        Parser.ofText(
            "subject",
            FORMAT,
            CoreParsers::subject,
            "CN=a\\,b+OU=\\C3\\A4, O=\"c d\",C=DE",
            "/C=DE/O=a\\/b/CN=\\xC3\\xA4",
            "subject=C = DE, emailAddress = a@example.org",
            "OID.1.2.3.4=#0c0161,DC=org,serialNumber=1"),
        Parser.ofText(
            "name",
            FORMAT,
            CoreParsers::name,
            "*.bücher.example.",
            "DNS:a_b.example",
            "IP:192.0.2.1",
            "[2001:db8::192.0.2.1]",
            "a.b@example.org",
            "URI:https://u@bücher.example:1/ä?q#f",
            "urn:example:a"));
  }

  static List<Parser> requests() throws Exception {
    Verifier verifier = TestCa.verifier();
    Prover.Result made = TestCa.online(KeyType.EC_P256, Vectors.TIME, 1);
    BigInteger scalar = ((ECPrivateKey) made.keyPair().getPrivate()).getS();
    SigningKey key = new SigningKey(new SecretKey.Ec(Curve.P256, scalar));
    Bytes certificate = Edits.der(TestCa.certificatePem(made));
    List<Bytes> requests = new ArrayList<>(Seeds.requests());
    requests.addAll(otherAlgorithms());
    return List.of(
        Parser.ofDer("request", FORMAT, CoreParsers::request, requests),
        // Signed after the mutation, so that the checks beyond the signature are reached.
        Parser.ofDer(
            "signed request",
            NEVER,
            info -> show(verifier.verify(key.sign(info).toArray())),
            List.of(Edits.at(Bytes.of(made.request()), "0"))),
        Parser.ofDer(
            "certificate",
            FORMAT,
            CoreParsers::certificate,
            List.of(certificate, der(core("certificate.pem")), der(core("ca.pem")))),
        Parser.ofDer(
            "audited certificate",
            INPUT,
            der -> show(verifier.audit(made.request(), der.toArray())),
            List.of(certificate)));
  }

  /** Our own ASN.1 types, and private keys. */
  static List<Parser> types() throws Exception {
    Prover prover = TestCa.prover(KeyType.EC_P256);
    Ticket.Issuer issuer = TestCa.issuer().withClock(Vectors.CLOCK);
    Prover.Pending pending = prover.commit();
    Prover.Result made = TestCa.online(KeyType.EC_P256, Vectors.TIME, 1);
    Bytes key = Bytes.of(made.keyPair().getPrivate().getEncoded());
    List<Certificate> chain = Certificate.readAll(TestCa.certificatePem(made).getBytes(UTF_8));
    Bytes encrypted = Edits.at(der(core("state-encrypted.pem")), "2.0");
    return List.of(
        Parser.ofDer(
            "transcript",
            FORMAT,
            der -> assertSame(TranscriptFields.decode(der).encoded(), der),
            List.of(
                transcript(made.request()), Seeds.slim(transcript(TestCa.sample("request.csr"))))),
        Parser.ofDer(
            "parameters",
            INPUT,
            der -> assertPrintable(Parameters.read(der.toArray())),
            List.of(Seeds.parameters())),
        Parser.ofDer(
            "ticket",
            INPUT,
            der -> Ticket.read(der.toArray()).isSignedFor(TestCa.parameters()),
            List.of(der(core("ticket.pem")))),
        Parser.ofDer(
            "ticket request",
            INPUT,
            der -> {
              Ticket.Request request = Ticket.Request.read(der.toArray());
              assertPrintable(request.subject() + request.names());
              issuer.issue(request, 0, binding -> false);
            },
            List.of(der(core("ticket-request.pem")), Edits.der(pending.ticketRequest().pem()))),
        Parser.ofDer(
            "receipt",
            FORMAT,
            CoreParsers::receipt,
            List.of(Bytes.of(made.report().receipt().orElseThrow().encoded()))),
        Parser.ofDer(
            "trapdoor",
            FORMAT,
            der -> assertSame(TrapdoorFields.decode(der).encoded(), der),
            List.of(Seeds.slim(der(core("trapdoor.pem"))))),
        Parser.ofDer("ticket key", FORMAT, TicketKey::decode, List.of(der(core("ticket-key.pem")))),
        Parser.ofDer(
            "state",
            INPUT,
            der -> prover.resume(der.toArray(), null, seed -> true),
            List.of(Edits.der(pending.save(null)))),
        Parser.ofDer(
            "encrypted key",
            NEVER,
            der -> decrypt(der, chain),
            List.of(Edits.replace(encrypted, ITERATIONS, DerWriter.integer(1)), OPENS_BY_CHANCE)),
        Parser.ofDer(
            "private key",
            FORMAT,
            der -> CertifiedKey.of(PrivateKeys.read(der.toArray()), chain).plainRequest(),
            List.of(key, Edits.content(Edits.at(key, "2")))));
  }

  private static void subject(String text) throws FormatException {
    assertPrintable(DistinguishedName.parse(text).text());
  }

  /** A code's names are stored as they are shown, and must then still mean the same. */
  private static void name(String text) throws FormatException {
    AltName name = AltName.parse(text);
    String shown = AltName.describe(AltName.encode(List.of(name))).get(0);
    assertPrintable(shown);
    try {
      assertSame(AltName.parse(shown).encoded(), name.encoded());
    } catch (FormatException refusedAfterAll) {
      // That grants no other name.
    }
  }

  private static void request(Bytes der) throws FormatException {
    Request request = Request.read(der.toArray());
    assertPrintable(
        request.subject().text() + AltName.describe(request.names()) + request.key().description());
    request.key().hash();
    Optional<Der> transcript = request.transcript();
    if (transcript.isPresent()) {
      TranscriptFields.decode(transcript.orElseThrow().encoded());
    } else {
      WeakKeys.check(request.key());
      request.signed().verify(request.key());
    }
  }

  private static void certificate(Bytes der) throws FormatException {
    Certificate read = Certificate.decode(der);
    assertPrintable(
        read.subject().text()
            + read.issuer().text()
            + read.serialHex()
            + AltName.describe(read.extensions().names()));
    read.key().hash();
    CertifiedKey.x509(List.of(read));
  }

  private static void show(Report report) {
    assertPrintable(
        List.of(
            report.reason(),
            report.subject(),
            report.names(),
            report.proved(),
            report.notProved()));
    report.receipt().ifPresent(Receipt::encoded);
  }

  /** Leaves out high counts of iterations, which are slow on purpose. */
  private static void decrypt(Bytes der, List<Certificate> chain) {
    try {
      if (Edits.integerAt(der, ITERATIONS).bitLength() > 4) {
        return;
      }
    } catch (RuntimeException noCountThere) {
      // Then no key is derived either.
    }
    assertThatThrownBy(
            () -> CertifiedKey.of(PrivateKeys.read(der.toArray(), () -> PASSWORD), chain))
        .isInstanceOf(FormatException.class);
  }

  private static Bytes transcript(byte[] request) throws FormatException {
    return Request.read(request).transcript().orElseThrow().encoded();
  }

  /** Ordinary requests, for the kinds of key and signature that no vector has. */
  private static List<Bytes> otherAlgorithms() throws Exception {
    Bytes ec = Bytes.of(TestCa.plainRequest(Seeded.keyPair("EC", 256, "fuzz")));
    Bytes rsa = Bytes.of(TestCa.plainRequest(Seeded.keyPair("RSA", 512, "fuzz")));
    Bytes curve = Bytes.of(ECNamedCurveTable.getByName("P-256").getEncoded());
    Bytes pss = Bytes.of(SignatureScheme.pss(PaddingHash.SHA256).identifier().getEncoded());
    return List.of(
        ec,
        rsa,
        Edits.replace(ec, "0.2.0.1", curve),
        Edits.replace(rsa, "1", pss),
        withKey(ec, Seeded.keyPair("Ed25519", 255, "fuzz"), Oids.ED25519),
        withKey(ec, Seeded.keyPair("DSA", 1024, "fuzz"), "1.2.840.10040.4.3"));
  }

  private static Bytes withKey(Bytes request, KeyPair pair, String signature) {
    return Edits.replace(
        Edits.replace(request, "0.2", Bytes.of(pair.getPublic().getEncoded())),
        "1",
        DerWriter.sequence(DerWriter.oid(signature)));
  }

  /** Receipt.read also takes text and padding, so the input is first held to one DER SEQUENCE. */
  private static void receipt(Bytes der) throws FormatException {
    Der.strict(der).sequence();
    try {
      assertSame(Bytes.of(Receipt.read(der.toArray()).encoded()), der);
    } catch (InputException e) {
      throw new FormatException(e.getMessage());
    }
  }
}
