package org.kegver.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.cert.CertificateFactory;
import java.security.cert.X509CRL;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.ExtensionsGenerator;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequestBuilder;
import org.kegver.Prover;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Json;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.enroll.Decisions;
import org.kegver.web.internal.enroll.EnrollmentRow;
import org.kegver.web.internal.ledger.Ledger;
import tools.jackson.databind.JsonNode;

/** Steps that the tests of the service's rules share. */
public final class Calls {
  static final String TICKETS = "/api/v1/tickets";
  static final String ENROLLMENTS = "/api/v1/enrollments";

  private Calls() {}

  static Reply ticket(Client client, Prover prover) {
    return client.post(TICKETS, prover.commit().ticketRequest().pem());
  }

  static Reply enroll(Client client, Prover.Result result) {
    return client.post(ENROLLMENTS, result.request());
  }

  /** A request without a transcript, with the name as CN and as DNS name. */
  public static byte[] plain(KeyPair key, String name) {
    try {
      ExtensionsGenerator extensions = new ExtensionsGenerator();
      extensions.addExtension(
          Extension.subjectAlternativeName,
          false,
          new GeneralNames(new GeneralName(GeneralName.dNSName, name)));
      return new JcaPKCS10CertificationRequestBuilder(new X500Name("CN=" + name), key.getPublic())
          .addAttribute(PKCSObjectIdentifiers.pkcs_9_at_extensionRequest, extensions.generate())
          .build(Pki.signer(key.getPrivate()))
          .getEncoded();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static byte[] plain(TestService.Enrolled enrolled) {
    return plain(enrolled.result().keyPair(), enrolled.code().name());
  }

  static Reply compromise(TestService service, String keyHash) {
    return service
        .admin()
        .post("/api/v1/admin/keys/" + keyHash + "/compromise", "{\"reason\": \"stolen\"}");
  }

  static Reply revoke(Client client, Json order) {
    return client.post("/api/v1/revocations", order);
  }

  static JsonNode status(TestService service, TestService.Enrolled enrolled) {
    String hash = Pki.der(enrolled.certificate()).sha256().hex();
    return service.nobody().get("/api/v1/ca/status/" + hash).assertStatus(200).json();
  }

  /** Enrolls a new key with an earlier certificate. */
  static TestService.Enrolled renew(TestService service, TestService.Enrolled earlier) {
    Client holder = service.as(earlier);
    Prover.Result made = TestService.request(holder, service.prover(earlier.code().name()));
    Reply reply = enroll(holder, made).assertStatus(201);
    return new TestService.Enrolled(
        earlier.code(),
        made,
        reply.json().required("enrollment").asLong(),
        reply.field("certificate"),
        reply.field("chain"));
  }

  /** The present CA's CRL. */
  static X509CRL crl(TestService service) {
    return crl(service.nobody().get("/api/v1/ca/crl").assertStatus(200).bytes());
  }

  static X509CRL crl(byte[] der) {
    try {
      return (X509CRL)
          CertificateFactory.getInstance("X.509").generateCRL(new ByteArrayInputStream(der));
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }

  /** The recorded decision that an answer names. */
  static EnrollmentRow decision(TestService service, Reply reply) {
    return service.bean(Decisions.class).get(reply.json().required("enrollment").asLong());
  }

  static List<LedgerEntry> ledger(TestService service) {
    return service.bean(Ledger.class).rowsAfter(0, Integer.MAX_VALUE).stream()
        .map(Ledger.Row::entry)
        .toList();
  }

  /** The bodies of the ledger's rows of one kind that hold a text. */
  static List<String> rows(TestService service, String kind, String text) {
    return ledger(service).stream()
        .filter(entry -> entry.kind().equals(kind) && entry.body().contains(text))
        .map(LedgerEntry::body)
        .toList();
  }

  static void assertOneChain(TestService service) {
    Bytes hash = LedgerEntry.GENESIS;
    long seq = 0;
    for (Ledger.Row row : service.bean(Ledger.class).rowsAfter(0, Integer.MAX_VALUE)) {
      hash = LedgerEntry.link(hash, row.entry().digest());
      assertThat(row.entry().seq()).isEqualTo(++seq);
      assertThat(row.hash()).isEqualTo(hash.hex());
    }
    assertThat(seq).isPositive();
  }

  /** Each secret of the service and of an enrollment, or for a key the start of its PEM. */
  static List<String> secrets(TestService service, TestService.Enrolled enrolled) {
    Stream<String> lines =
        Stream.of("admin-password.txt", "admin-token.txt", "demo-code.txt", "storage-key.txt")
            .map(service::file);
    Stream<String> keys =
        Stream.of("ticket-key.pem", "ca-key.pem", "tls-key.pem")
            .map(service::file)
            .map(pem -> pem.substring(pem.indexOf("-----BEGIN")).lines().toList().get(1));
    return Stream.of(lines, keys, Stream.of(enrolled.code().secret())).flatMap(s -> s).toList();
  }

  /** Makes the calls at once, each on a thread of its own. */
  static List<Reply> race(int count, IntFunction<Reply> call) {
    ExecutorService threads = Executors.newFixedThreadPool(count);
    Phaser start = new Phaser(count);
    try {
      List<CompletableFuture<Reply>> running =
          IntStream.range(0, count)
              .mapToObj(
                  i ->
                      CompletableFuture.supplyAsync(
                          () -> {
                            start.arriveAndAwaitAdvance();
                            return call.apply(i);
                          },
                          threads))
              .toList();
      return running.stream().map(CompletableFuture::join).toList();
    } finally {
      threads.shutdownNow();
    }
  }

  /** Fails unless this many were answered with 201, and all others with this problem. */
  static void assertWinners(List<Reply> replies, int winners, int status, String code) {
    assertThat(replies).filteredOn(reply -> reply.status() == 201).hasSize(winners);
    replies.stream()
        .filter(reply -> reply.status() != 201)
        .forEach(reply -> reply.assertProblem(status, code));
  }
}
