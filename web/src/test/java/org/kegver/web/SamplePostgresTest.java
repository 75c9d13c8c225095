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
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.web.internal.data.Pki;

/**
 * A frozen data folder with pg_dump's copy of its database, which every later release must open.
 * Its keys and codes protect nothing.
 */
@Tag("slow")
class SamplePostgresTest {
  @Test
  void version1StillServes() throws Exception {
    Path folder = TestService.newFolder();
    try (ZipInputStream zip =
        new ZipInputStream(
            SamplePostgresTest.class.getResourceAsStream("/samples/v1/postgresql.zip"))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Files.copy(zip, folder.resolve(Path.of(entry.getName()).getFileName()));
      }
    }
    try (TestPostgres postgres = TestPostgres.start()) {
      String url = postgres.newDatabase();
      // PostgreSQL's programs may run as another user, and start in a folder of their own.
      Path dump =
          Path.of(
                  postgres
                      .run("psql", "-Atc", "show data_directory", url.substring("jdbc:".length()))
                      .strip())
              .resolveSibling("ledger.dump");
      Files.move(folder.resolve("ledger.dump"), dump);
      assertThat(dump.toFile().setReadable(true, false)).isTrue();
      postgres.run(
          "pg_restore",
          "--single-transaction",
          "--dbname=" + url.substring("jdbc:".length()),
          dump.toString());

      try (TestService service = TestService.startIn(folder, "spring.datasource.url=" + url)) {
        service
            .clock()
            .advance(Duration.between(Instant.now(), Instant.parse("2026-12-26T00:00:00Z")));
        assertServes(service);
      }
    }
  }

  private static void assertServes(TestService service) {
    Reply again =
        service.as(service.file("code.txt")).post(Calls.ENROLLMENTS, service.file("request.pem"));
    assertThat(again.assertStatus(200).field("certificate").strip())
        .isEqualTo(service.file("certificate.pem"));
    assertThat(Calls.crl(service).getRevokedCertificates())
        .map(X509CRLEntry::getSerialNumber)
        .containsExactly(
            Pki.certificates(service.file("revoked.pem").getBytes(UTF_8)).get(0).getSerialNumber());
    assertThat(
            service.admin().get(Calls.ENROLLMENTS + "?name=www").json().findValuesAsString("route"))
        .containsExactlyInAnyOrder("api", "api", "api", "import");
    service.admin().get(Calls.ENROLLMENTS + "/27/evidence").assertStatus(200);
    Reply backup = service.admin().post("/api/v1/admin/backups", "").assertStatus(201);
    assertThat(backup.json().required("row").longValue()).isGreaterThan(27);
    service.enroll();
    Calls.assertOneChain(service);
  }
}
