package org.kegver.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509CRLEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.kegver.Receipt;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.ledger.Ledgers;
import org.kegver.web.internal.security.Accounts;

/**
 * A frozen data folder, which every later release must open. Its keys and codes protect nothing.
 */
class SampleDatabaseTest {
  @Test
  void version1StillServes() throws Exception {
    Path folder = TestService.newFolder();
    try (ZipInputStream zip =
        new ZipInputStream(SampleDatabaseTest.class.getResourceAsStream("/samples/v1/data.zip"))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Files.copy(zip, folder.resolve(Path.of(entry.getName()).getFileName()));
      }
    }
    Receipt first =
        Receipt.ofCertificate(Files.readAllBytes(folder.resolve("certificate.pem"))).orElseThrow();

    try (TestService service = TestService.startIn(folder)) {
      service.clock().advance(Duration.between(Instant.now(), first.verifiedAt()).plusHours(1));
      Client client = service.as(service.file("code.txt"));

      Reply again = client.post(Calls.ENROLLMENTS, service.file("request.pem")).assertStatus(200);
      assertThat(again.field("certificate").strip()).isEqualTo(service.file("certificate.pem"));
      Reply renewed =
          client
              .post(Calls.ENROLLMENTS, Files.readAllBytes(folder.resolve("renewal.der")))
              .assertStatus(201);
      assertThat(Receipt.ofCertificate(renewed.field("certificate").getBytes(UTF_8)))
          .contains(first);
      assertThat(Calls.crl(service).getRevokedCertificates())
          .map(X509CRLEntry::getSerialNumber)
          .containsExactly(
              Pki.certificates(service.file("revoked.pem").getBytes(UTF_8))
                  .get(0)
                  .getSerialNumber());
      assertThat(
              service.bean(Accounts.class).hasPassword("admin", service.file("admin-password.txt")))
          .isTrue();
      service.enroll();
      Calls.assertOneChain(service);
      Ledgers.assertSound(service);
    }
  }
}
