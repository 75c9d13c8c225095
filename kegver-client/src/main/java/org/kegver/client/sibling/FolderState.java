package org.kegver.client.sibling;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.sibling.io.FileErrors;
import org.kegver.sibling.pkix.Certificate;

/**
 * What a certificate folder tells without its key, its lock or the service.
 *
 * @param renewsAt when the certificate is due, unless the service asks for an earlier renewal
 * @param reloadOwed whether a server has still to be told of this certificate
 */
public record FolderState(
    Certificate certificate,
    Instant renewsAt,
    boolean reloadOwed,
    Optional<RenewalFailure> lastFailure) {
  /** The margin is that of {@link CertificateFolder.RenewalOptions}. */
  public static FolderState read(Path folder, @Nullable Duration margin) {
    Path current = folder.resolve(FolderVersions.CURRENT);
    try {
      if (!Files.isDirectory(current)) {
        new FolderLinks(folder).requireEnrolled();
      }
    } catch (IOException e) {
      throw FileErrors.cannotRead(folder, e);
    }
    Certificate certificate = new CurrentVersion(folder).certificate();
    return new FolderState(
        certificate,
        RenewalRun.dueAt(certificate, margin),
        Files.exists(current.resolve(FolderVersions.RELOAD_OWED)),
        new FailureFile(folder).read());
  }
}
