package org.kegver.web.internal.ledger;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.FormatException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.util.FileSystemUtils;

/**
 * The tables as the chain demands them, derived in a temporary H2 database. It is a file, so that
 * memory does not grow with the ledger, and only its owner can read it.
 */
final class ScratchTables implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ScratchTables.class);
  private static final int PAGE = 100;

  private final Seals seals;
  private final Projection projection;
  private final Path folder;
  private final SingleConnectionDataSource connection;
  private final JdbcTemplate jdbc;
  private long through;

  ScratchTables(Seals seals, Projection projection) {
    this.seals = seals;
    this.projection = projection;
    try {
      this.folder = Files.createTempDirectory("kegver-tables");
      Resource[] scripts =
          new PathMatchingResourcePatternResolver().getResources("classpath*:db/migration/V*.sql");
      Arrays.sort(scripts, Comparator.comparing(ScratchTables::version));
      this.connection =
          new SingleConnectionDataSource(
              "jdbc:h2:file:"
                  + folder.resolve("tables")
                  + ";DB_CLOSE_ON_EXIT=FALSE;TRACE_LEVEL_FILE=0;QUERY_CACHE_SIZE=64;OPTIMIZE_REUSE_RESULTS=0;MAX_COMPACT_TIME=0;RETENTION_TIME=0",
              true);
      new ResourceDatabasePopulator(scripts).execute(connection);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    this.jdbc = new JdbcTemplate(connection);
  }

  /** Applies the rows up to this one. It throws at the first that the service did not write. */
  void deriveThrough(long last) throws FormatException {
    Statements statements = new Statements(jdbc, db(), true);
    while (through < last) {
      for (SealedRow stored : seals.read(through + 1, Math.min(last, through + PAGE))) {
        try {
          Optional<LedgerRow> row = stored.entry().row();
          if (row.isPresent()) {
            projection.apply(statements, stored, row.orElseThrow());
          }
        } catch (DuplicateKeyException e) {
          // The service wrote this row while someone had removed an earlier row's entry. The
          // earlier one stands, so the tables still differ, and can be rebuilt.
          LOG.atWarn().addKeyValue("row", stored.seq()).log("a row repeats an earlier one's entry");
        } catch (FormatException e) {
          throw new FormatException("row " + stored.seq() + " cannot be read: " + e.getMessage());
        }
        through = stored.seq();
      }
    }
  }

  JdbcClient db() {
    return JdbcClient.create(jdbc);
  }

  /** A sentence for each stored table that differs from its copy here. */
  List<String> differences(JdbcTemplate stored) {
    return tables().flatMap(table -> table.difference(stored, jdbc).stream()).toList();
  }

  void copyTo(JdbcTemplate stored) {
    tables().forEach(table -> table.copy(jdbc, stored));
  }

  @Override
  public void close() {
    connection.destroy();
    FileSystemUtils.deleteRecursively(folder.toFile());
  }

  private Stream<DatabaseTable> tables() {
    return projection.tables().stream().map(name -> DatabaseTable.of(jdbc, name));
  }

  private static int version(Resource script) {
    return Integer.parseInt(String.valueOf(script.getFilename()).replaceAll("^V|__.*", ""));
  }
}
