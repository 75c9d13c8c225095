package org.kegver.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509CRLEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.Receipt;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.evidence.sibling.ledger.LedgerCheck;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.FormatException;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.enroll.KeyHistory;
import org.kegver.web.internal.ledger.Ledgers;
import org.kegver.web.internal.security.Accounts;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Frozen data folders, which every later release must open. Their keys and codes protect nothing.
 */
class SampleDatabaseTest {
  @ParameterizedTest
  @ValueSource(strings = {"v1", "v2"})
  void aDataFolderStillServes(String version) throws Exception {
    Path folder = unpack(version + "/data.zip");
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
          .hasSize(version.equals("v1") ? 1 : 2)
          .contains(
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

  /** The journal is of the time after the backup, so a restore needs it and the seals alike. */
  @Test
  @Tag("slow")
  void aBackupIsRestoredWithItsJournal() throws IOException {
    Path folder = unpack("v2/backup.zip");
    try (TestService service =
        TestService.startIn(folder, RestoreTest.word(folder, "the database is behind"))) {
      assertThat(service.bean(KeyHistory.class).isCompromised(service.file("revoked-key-hash.txt")))
          .isTrue();
      assertThat(service.bean(Accounts.class).hasPassword("team", SampleDatabaseMaker.PASSWORD))
          .isTrue();
      assertThat(Calls.rows(service, "action", "revoke-lost")).hasSize(1);
      Ledgers.assertSound(service);
    }
  }

  @Test
  void anExportVerifiesAndEachOfItsRowsIsKnown() throws IOException, FormatException {
    Path folder = unpack("v2/data.zip");
    String export = Files.readString(folder.resolve("export.jsonl"));
    LedgerCheck check =
        Ledgers.anchors(Checkpoint.readKeys(Files.readAllBytes(folder.resolve("ledger.pem"))), "");
    assertThat(Ledgers.faults(export, check)).isEmpty();

    Set<Class<?>> types = new HashSet<>();
    for (JsonNode line : export.lines().map(JsonMapper.shared()::readTree).toList()) {
      if (line.has("kind")) {
        LedgerEntry entry =
            new LedgerEntry(
                1, Instant.EPOCH, line.path("kind").asString(), line.path("body").asString());
        types.add(entry.row().orElseThrow().getClass());
      }
    }
    assertThat(types).hasSize(29);
  }

  @Test
  void theRowsOfJointParametersStillOpen() throws IOException, FormatException {
    Path folder = Path.of("src/test/resources/samples/joint-v1");
    String export = Files.readString(folder.resolve("ledger.jsonl"));
    LedgerCheck check =
        Ledgers.anchors(Checkpoint.readKeys(Files.readAllBytes(folder.resolve("ledger.pem"))), "");
    assertThat(Ledgers.faults(export, check)).isEmpty();

    List<LedgerRow.ParameterSet> sets = new ArrayList<>();
    for (JsonNode line : export.lines().map(JsonMapper.shared()::readTree).toList()) {
      new LedgerEntry(
              1, Instant.EPOCH, line.path("kind").asString(""), line.path("body").asString(""))
          .read(LedgerRow.ParameterSet.class)
          .ifPresent(sets::add);
    }
    assertThat(sets).hasSize(3);
    assertThat(sets.get(1).checkedStatements())
        .map(statement -> statement.witness().subject().text())
        .containsExactly("CN=witness", "CN=witness");
    assertThat(sets.get(2).madeAloneBecause()).contains("The witness cannot meet before March.");
  }

  private static Path unpack(String sample) throws IOException {
    Path folder = TestService.newFolder();
    try (ZipInputStream zip =
        new ZipInputStream(SampleDatabaseTest.class.getResourceAsStream("/samples/" + sample))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Path file = folder.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(zip, file);
      }
    }
    return folder;
  }
}
