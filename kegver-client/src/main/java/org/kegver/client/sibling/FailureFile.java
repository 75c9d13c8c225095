package org.kegver.client.sibling;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.kegver.InputException;
import org.kegver.client.sibling.RenewalFailure.Cause;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.io.DurableFiles;

/**
 * A folder's {@code last-failure.json}. Each new certificate deletes it. Only the holder of the
 * folder's lock may change it.
 */
record FailureFile(Path folder) {
  private static final Path NAME = Path.of("last-failure.json");
  private static final int VERSION = 1;
  private static final int MAX_MESSAGE = 2000;

  /** A message may quote a server, which may quote the credential that it was sent. */
  private static final String SECRET = "kgv_(code|token)_[\\w-]+|\\beyJ[\\w.-]{10,}";

  Optional<RenewalFailure> read() {
    return Files.exists(file())
        ? Optional.of(BoundedReads.read(file(), FailureFile::decode))
        : Optional.empty();
  }

  /** A record that cannot be written, as on a full disk, must not hide the failure itself. */
  void keep(ClientContext context, Cause cause, String message) {
    try {
      write(context.clock().instant(), cause, message);
    } catch (IOException | InputException e) {
      context.note("`kegver status` may not show this failure, as its record cannot be written");
    }
  }

  /** A revocation or a loss stays on record, since no later failure matters as much. */
  void write(Instant time, Cause cause, String message) throws IOException {
    if (cause != Cause.REVOKED
        && has(known -> known == Cause.REVOKED || (known.isLasting() && !cause.isLasting()))) {
      return;
    }
    String safe = message.replaceAll(SECRET, "[secret]");
    Json json =
        new Json()
            .put("version", VERSION)
            .put("time", time.truncatedTo(ChronoUnit.SECONDS))
            .put("cause", cause.code())
            .put("message", safe.substring(0, Math.min(safe.length(), MAX_MESSAGE)));
    DurableFiles.replace(file(), (json + "\n").getBytes(UTF_8), DurableFiles.Access.DEFAULT);
    // Whoever can read the certificate can monitor it, whatever this run's umask is.
    FileAccess.copy(
        folder.resolve(FolderVersions.CURRENT).resolve(FolderVersions.FULL_CHAIN), folder, NAME);
  }

  /** Deletes the record, unless it is readable and its cause still holds. */
  void clearUnless(Predicate<Cause> holds) throws IOException {
    if (Files.exists(file()) && !has(holds)) {
      Files.delete(file());
    }
  }

  private boolean has(Predicate<Cause> wanted) {
    try {
      return read().map(RenewalFailure::cause).filter(wanted).isPresent();
    } catch (InputException damaged) {
      return false;
    }
  }

  private Path file() {
    return folder.resolve(NAME);
  }

  private static RenewalFailure decode(byte[] file) throws FormatException {
    Map<?, ?> json = JsonObjects.read(Text.decode(file).getBytes(UTF_8)).orElse(Map.of());
    Optional<Cause> cause =
        Arrays.stream(Cause.values()).filter(one -> one.code().equals(json.get("cause"))).findAny();
    if (Long.valueOf(VERSION).equals(json.get("version"))
        && cause.isPresent()
        && json.get("time") instanceof String time
        && json.get("message") instanceof String message) {
      try {
        return new RenewalFailure(Instant.parse(time), cause.orElseThrow(), message);
      } catch (DateTimeParseException e) {
        throw new FormatException("its time is damaged");
      }
    }
    throw new FormatException("the file is damaged, or from a newer KEGVER");
  }
}
