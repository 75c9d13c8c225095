package org.kegver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.security.KeyPair;
import java.security.PublicKey;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x500.RDN;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.ContentSigner;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequestBuilder;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.format.FileKind;

/** A CA on the frozen 2048-bit setup of samples/v1, which is valid from 2026 for a century. */
public final class TestCa {
  /** The one DNS name of the requests and certificates made here. */
  public static final String NAME = "www.example.org";

  public static final String SUBJECT = "CN=" + NAME;

  private static final X500Name CA_NAME = new X500Name("CN=Example Test CA");
  private static final Parameters PARAMETERS = Parameters.read(sample("params.pem"));
  private static final KeyPair CA_KEY = Seeded.keyPair("EC", 256, "the test CA");
  private static final Map<KeyType, Prover.Result> OFFLINE = new ConcurrentHashMap<>();

  private TestCa() {}

  /** A file of samples/v1. */
  public static byte[] sample(String name) {
    return Vectors.resource("/samples/v1/" + name);
  }

  public static Parameters parameters() {
    return PARAMETERS;
  }

  public static String paramsPem() {
    return new String(sample("params.pem"), UTF_8);
  }

  public static String ticketKeyPem() {
    return new String(sample("ticket-key.pem"), UTF_8);
  }

  /** An issuer on the real clock. */
  public static Ticket.Issuer issuer() {
    return Ticket.Issuer.of(PARAMETERS, sample("ticket-key.pem"));
  }

  /** A verifier as of {@link Vectors#TIME}. */
  public static Verifier verifier() {
    return Verifier.of(PARAMETERS).withClock(Vectors.CLOCK);
  }

  /** The same, with this CA's certificate to check an audited certificate with. */
  public static Verifier auditor() {
    return verifier().withIssuers(caCertificatePem().getBytes(UTF_8));
  }

  /** A prover for {@link #SUBJECT} and {@link #NAME} at {@link Vectors#TIME}, newly seeded. */
  public static Prover prover(KeyType type) {
    return Prover.of(PARAMETERS)
        .withKeyType(type)
        .withSubject(SUBJECT)
        .withNames(NAME)
        .withClock(Vectors.CLOCK)
        .withRandom(Seeded.random("a user with " + type));
  }

  /** An offline request and its key: the same for each call with this type. */
  public static Prover.Result offline(KeyType type) {
    return OFFLINE.computeIfAbsent(type, wanted -> prover(wanted).proveOffline());
  }

  /** An online request and its key, with an uncounted ticket that is current on the real clock. */
  public static Prover.Result online(KeyType type) {
    return online(type, Instant.now(), 0);
  }

  public static Prover.Result online(KeyType type, Instant issuedAt, int attempt) {
    Prover.Pending pending = prover(type).commit();
    return pending.finish(ticket(pending.ticketRequest(), issuedAt, attempt));
  }

  /** A ticket from a CA that forgets what it has answered. It follows from the arguments. */
  public static Ticket ticket(Ticket.Request request, Instant issuedAt, int attempt) {
    try {
      return issuer()
          .withClock(Clock.fixed(issuedAt, ZoneOffset.UTC))
          .withRandom(Seeded.random("a ticket of " + issuedAt))
          .issue(request, attempt, binding -> true)
          .orElseThrow();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The DER of an ordinary request for {@link #SUBJECT}, for an RSA or EC key. */
  public static byte[] plainRequest(KeyPair key) {
    try {
      return new JcaPKCS10CertificationRequestBuilder(new X500Name(SUBJECT), key.getPublic())
          .build(signer(key))
          .getEncoded();
    } catch (IOException | OperatorCreationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The CA's own certificate. */
  public static String caCertificatePem() {
    try {
      return sign(
          builder(CA_NAME, CA_KEY.getPublic())
              .addExtension(Extension.basicConstraints, true, new BasicConstraints(true)));
    } catch (IOException | OperatorCreationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A certificate with the Receipt of this result's own report. */
  public static String certificatePem(Prover.Result result) {
    return certificatePem(
        result.keyPair().getPublic(), result.report().receipt().orElseThrow().encoded());
  }

  /** A certificate for {@link #SUBJECT} and {@link #NAME}, with these bytes as Receipt, if any. */
  public static String certificatePem(PublicKey key, byte... receipt) {
    return certificatePem(new X500Name(SUBJECT), key, receipt);
  }

  /** A certificate for {@link #NAME} alone. */
  public static String certificateWithoutSubject(PublicKey key) {
    return certificatePem(new X500Name(new RDN[0]), key, new byte[0]);
  }

  /** A certificate for the result's key and Receipt, with any subject and further extensions. */
  public static String certificatePem(Prover.Result result, String subject, Extension... more) {
    return certificatePem(CA_KEY, result, subject, more);
  }

  /** The same, signed with any key. */
  public static String certificatePem(
      KeyPair issuer, Prover.Result result, String subject, Extension... more) {
    try {
      X509v3CertificateBuilder builder =
          builder(new X500Name(subject), result.keyPair().getPublic())
              .addExtension(
                  new ASN1ObjectIdentifier(Receipt.OID),
                  false,
                  result.report().receipt().orElseThrow().encoded());
      for (Extension extension : more) {
        builder.addExtension(extension);
      }
      return FileKind.CERTIFICATE.pem(Bytes.of(builder.build(signer(issuer)).getEncoded()));
    } catch (IOException | OperatorCreationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A certificate as a CA that knows nothing of Receipts makes it, valid for 90 days. */
  public static String outsideCertificatePem(
      PublicKey key, String subject, Instant begins, Extension... more) {
    try {
      X509v3CertificateBuilder builder =
          new JcaX509v3CertificateBuilder(
              CA_NAME,
              BigInteger.valueOf(begins.getEpochSecond()),
              Date.from(begins),
              Date.from(begins.plus(Duration.ofDays(90))),
              new X500Name(subject),
              key);
      for (Extension extension : more) {
        builder.addExtension(extension);
      }
      return sign(builder);
    } catch (IOException | OperatorCreationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String certificatePem(X500Name subject, PublicKey key, byte[] receipt) {
    try {
      X509v3CertificateBuilder builder =
          builder(subject, key)
              .addExtension(
                  Extension.subjectAlternativeName,
                  false,
                  new GeneralNames(new GeneralName(GeneralName.dNSName, NAME)));
      if (receipt.length > 0) {
        builder.addExtension(new ASN1ObjectIdentifier(Receipt.OID), false, receipt);
      }
      return sign(builder);
    } catch (IOException | OperatorCreationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static X509v3CertificateBuilder builder(X500Name subject, PublicKey key) {
    return new JcaX509v3CertificateBuilder(
        CA_NAME,
        new BigInteger(1, Bytes.of(key.getEncoded()).sha256().slice(0, 16).toArray()),
        Date.from(PARAMETERS.notBefore()),
        Date.from(PARAMETERS.notAfter()),
        subject,
        key);
  }

  private static String sign(X509v3CertificateBuilder certificate)
      throws IOException, OperatorCreationException {
    return FileKind.CERTIFICATE.pem(Bytes.of(certificate.build(signer(CA_KEY)).getEncoded()));
  }

  private static ContentSigner signer(KeyPair key) throws OperatorCreationException {
    boolean rsa = key.getPublic().getAlgorithm().equals("RSA");
    return new JcaContentSignerBuilder(rsa ? "SHA256withRSA" : "SHA256withECDSA")
        .setSecureRandom(Seeded.random("a signature"))
        .build(key.getPrivate());
  }
}
