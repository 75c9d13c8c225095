package org.kegver.web;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.kegver.web.TestService.Enrolled;

/**
 * Writes target/data.zip, a sample for {@link SampleDatabaseTest}. Maven runs it only when it is
 * named. A released sample is never replaced: a new schema adds one.
 */
class SampleDatabaseMaker {
  @Test
  void make() throws IOException, SQLException {
    Path folder = TestService.newFolder();
    try (TestService service = TestService.startIn(folder)) {
      Enrolled kept = service.enroll(service.newCode("kept.example.org", 5));
      Enrolled lost = service.enroll(service.newCode("lost.example.org", 1));
      Calls.compromise(service, lost.keyHash()).assertStatus(200);
      Files.writeString(folder.resolve("code.txt"), kept.code().secret());
      Files.writeString(folder.resolve("request.pem"), kept.result().requestPem());
      Files.writeString(folder.resolve("certificate.pem"), kept.certificatePem());
      Files.writeString(folder.resolve("revoked.pem"), lost.certificatePem());
      Files.write(folder.resolve("renewal.der"), Calls.plain(kept));
    }
    try (Connection db =
            DriverManager.getConnection("jdbc:h2:file:" + folder.resolve("ledger"), "", "");
        Statement statement = db.createStatement()) {
      statement.execute("shutdown compact");
    }
    try (ZipOutputStream zip =
            new ZipOutputStream(Files.newOutputStream(Path.of("target/data.zip")));
        Stream<Path> files = Files.list(folder)) {
      // The TLS certificate would expire.
      for (Path file :
          files
              .filter(Files::isRegularFile)
              .filter(file -> !file.getFileName().toString().startsWith("tls"))
              .sorted()
              .toList()) {
        zip.putNextEntry(new ZipEntry(file.getFileName().toString()));
        Files.copy(file, zip);
      }
    }
  }
}
