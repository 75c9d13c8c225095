package org.kegver.web.internal.issuer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.FileErrors;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.data.StorageKey;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.ledger.RestoreCheck;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;
import tools.jackson.databind.json.JsonMapper;

/**
 * Each CA's newest CRL, which all instances share through the database, so that none serves a lower
 * number than another has. The highest number is also kept beside the checkpoint file, where a
 * restore does not set it back.
 */
@Component
final class NewestCrls {
  private static final Logger LOG = LoggerFactory.getLogger(NewestCrls.class);

  /**
   * A signed CRL. The components are the stored format.
   *
   * @param version the ledger row of its latest revocation
   * @param made in milliseconds since 1970
   * @param der in base64
   */
  record Signed(long number, long version, long made, String der) {}

  private final JdbcClient db;
  private final Ledger ledger;
  private final StorageKey key;
  private final Path checkpointFile;
  private final Map<String, Signed> newest = new ConcurrentHashMap<>();
  private final Map<String, Long> highest = new ConcurrentHashMap<>();

  NewestCrls(JdbcClient db, Ledger ledger, StorageKey key, RestoreCheck restoreCheck) {
    this.db = db;
    this.ledger = ledger;
    this.key = key;
    this.checkpointFile = restoreCheck.file();
  }

  /**
   * It is empty if the database has none, or only one that is older than this instance has seen.
   */
  Optional<Signed> of(String caId) {
    long known = Optional.ofNullable(newest.get(caId)).map(Signed::number).orElse(0L);
    db.sql("select sealed from newest_crls where ca_id = ? and crl_number > ?")
        .params(caId, known)
        .query(String.class)
        .optional()
        .flatMap(stored -> key.tryOpen(stored, purpose(caId)))
        .ifPresent(json -> take(caId, JsonMapper.shared().readValue(json, Signed.class)));
    return Optional.ofNullable(newest.get(caId)).filter(crl -> crl.number() >= highest(caId));
  }

  /** The highest number that this instance has seen, or 0. */
  long highest(String caId) {
    return highest.computeIfAbsent(caId, this::readNumber);
  }

  /**
   * Makes this the newest CRL, unless another has come since {@code previous} was the highest
   * number.
   *
   * @return false if the database cannot be written, and other instances would so miss the CRL
   */
  boolean offer(String caId, long previous, Signed crl) {
    try {
      // H2 has a lone instance, which need not write to the database for an anonymous call.
      if (ledger.isEmbedded() || ledger.write(writer -> store(caId, previous, crl))) {
        take(caId, crl);
      }
      return true;
    } catch (DataAccessException | TransactionException | Refusal cannotWrite) {
      return false;
    }
  }

  /** Follows the numbers of other instances, whose clocks may be ahead of this one's. */
  @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.SECONDS)
  void follow() {
    try {
      if (!ledger.isEmbedded()) {
        db
            .sql("select ca_id from newest_crls")
            .query((row, number) -> row.getString(1))
            .list()
            .stream()
            .filter(caId -> caId.matches("[0-9a-f]{32}"))
            .forEach(this::of);
      }
    } catch (DataAccessException failing) {
      // The health check reports a failing database, and the next run retries.
    }
  }

  private boolean store(String caId, long previous, Signed crl) {
    if (of(caId).filter(other -> other.number() > previous).isPresent()) {
      return false;
    }
    db.sql("delete from newest_crls where ca_id = ?").param(caId).update();
    db.sql("insert into newest_crls (ca_id, crl_number, sealed) values (?, ?, ?)")
        .params(
            caId,
            crl.number(),
            key.seal(JsonMapper.shared().writeValueAsString(crl), purpose(caId)))
        .update();
    return true;
  }

  private synchronized void take(String caId, Signed crl) {
    newest.merge(caId, crl, (old, next) -> next.number() > old.number() ? next : old);
    if (crl.number() <= highest(caId)) {
      return;
    }
    highest.put(caId, crl.number());
    try {
      DurableFiles.replace(
          file(caId), Bytes.utf8(crl.number() + "\n").toArray(), DurableFiles.Access.OWNER);
    } catch (IOException e) {
      // A full disk must not hold up a revocation.
      LOG.atError()
          .addKeyValue("reason", FileErrors.cause(e))
          .log("the CRL's number cannot be written beside the checkpoint file");
    }
  }

  private long readNumber(String caId) {
    try {
      return Files.exists(file(caId)) ? Long.parseLong(Files.readString(file(caId)).strip()) : 0;
    } catch (IOException | NumberFormatException e) {
      LOG.atError().addKeyValue("file", file(caId)).log("the last CRL's number cannot be read");
      return 0;
    }
  }

  private Path file(String caId) {
    return checkpointFile.resolveSibling(checkpointFile.getFileName() + ".crl-" + caId);
  }

  private static String purpose(String caId) {
    return "crl " + caId;
  }
}
