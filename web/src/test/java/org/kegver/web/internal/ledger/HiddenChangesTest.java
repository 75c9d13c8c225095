package org.kegver.web.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.StorageKey;
import org.kegver.web.internal.tables.DerivedTables;
import org.springframework.beans.BeanUtils;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Changes to the tables that could keep the comparison from reporting them. */
class HiddenChangesTest {
  @TempDir Path folder;
  private final HikariDataSource source = new HikariDataSource();
  private JdbcTemplate jdbc;
  private LedgerOpening opening;
  private Ledger ledger;

  @BeforeEach
  void markTwoKeys() throws NoSuchMethodException {
    source.setJdbcUrl("jdbc:h2:file:" + folder.resolve("ledger"));
    Flyway.configure().dataSource(source).load().migrate();
    jdbc = new JdbcTemplate(source);
    JdbcClient db = JdbcClient.create(jdbc);
    DataFolder data = new DataFolder(folder);
    opening =
        new LedgerOpening(
            db,
            new Transactions(db, jdbc, new TransactionTemplate(new JdbcTransactionManager(source))),
            BeanUtils.instantiateClass(
                StorageKey.class.getDeclaredConstructor(DataFolder.class), data),
            data,
            new DerivedTables(),
            Clock.systemUTC());
    ledger = opening.ledger();
    for (String key : List.of("a", "b")) {
      ledger.run(writer -> writer.append(new LedgerAction.MarkCompromised("admin", key, "lost")));
    }
  }

  @AfterEach
  void close() {
    source.close();
  }

  @Test
  void aMissingVersionDoesNotMakeAStartWipeOutTheChange() {
    jdbc.update("delete from compromised_keys");
    jdbc.update("delete from tables_version");
    ledger = opening.ledger();

    assertThat(differences()).singleElement().asString().contains("compromised_keys");
  }

  @Test
  void aRepeatedEntryDoesNotHideAMissingOne() {
    jdbc.execute("alter table compromised_keys drop primary key");
    jdbc.update("delete from compromised_keys where key_hash = 'a'");
    jdbc.update("insert into compromised_keys select * from compromised_keys");

    assertThat(differences()).singleElement().asString().contains("should have but lacks");
  }

  @Test
  void aRowThatRepeatsARemovedEntryStopsNeitherComparisonNorRebuild() {
    ledger.run(
        writer ->
            writer.append(
                new LedgerAction.CreateAccount(
                    "admin", "x", "monitor", Optional.empty(), Optional.empty())));
    jdbc.update("delete from accounts");
    jdbc.update("delete from account_rows");
    ledger.run(
        writer ->
            writer.append(
                new LedgerAction.CreateAccount(
                    "admin", "x", "admin", Optional.empty(), Optional.empty())));

    assertThat(differences()).anyMatch(found -> found.contains("in role"));
    TableRebuild.run(ledger, "test");
    assertThat(differences()).isEmpty();
  }

  private List<String> differences() {
    return TableComparison.of(ledger.transactions(), ledger.seals(), ledger.projection())
        .differences();
  }
}
