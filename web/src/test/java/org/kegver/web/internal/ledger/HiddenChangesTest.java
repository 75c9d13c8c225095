package org.kegver.web.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.web.internal.tables.DerivedTables;
import org.springframework.jdbc.core.JdbcTemplate;

/** Changes to the tables that could keep the comparison from reporting them. */
class HiddenChangesTest {
  private BareLedger bare;
  private JdbcTemplate jdbc;
  private Ledger ledger;

  @BeforeEach
  void markTwoKeys(@TempDir Path folder) {
    bare = BareLedger.onH2(folder);
    jdbc = bare.jdbc();
    ledger = bare.open();
    for (String key : List.of("a", "b")) {
      ledger.run(writer -> writer.append(new LedgerAction.MarkCompromised("admin", key, "lost")));
    }
  }

  @AfterEach
  void close() {
    bare.close();
  }

  @Test
  void anUpgradeHappensOnceAndItsRowNamesTheVersion() {
    long before = ledger.head().seq();
    int next = ledger.projection().version() + 1;
    jdbc.update("delete from compromised_keys");

    bare.open(version(next));
    ledger = bare.open(version(next));

    assertThat(ledger.head().seq()).isEqualTo(before + 1);
    assertThat(ledger.read(before + 1, LedgerAction.Rebuild.class))
        .isEqualTo(
            new LedgerAction.Rebuild(LedgerAction.Rebuild.UPGRADE, List.of(), Optional.of(next)));
    assertThat(differences()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "delete from rebuilds",
        "delete from rebuilds where seq = (select max(seq) from rebuilds)",
        "insert into rebuilds values (1000)",
        "update ledger_seals set adopted = true where seq = (select max(seq) from rebuilds)",
        "update ledger set body = replace(body, 'tablesVersion', 'other') where seq = (select max(seq) from rebuilds)"
      })
  void aChangeCannotPassForAnUpgrade(String disguise) {
    TableRebuild.run(ledger, "test");
    Projection next = version(ledger.projection().version() + 1);
    ledger = bare.open(next);
    ledger.run(writer -> writer.append(new LedgerAction.Backup("admin")));
    Ledger.Head head = ledger.head();
    jdbc.update("delete from compromised_keys");
    jdbc.update(disguise);

    if (disguise.startsWith("update ledger")) {
      assertThatThrownBy(() -> bare.open(next)).hasMessageContaining("the chain itself is damaged");
    } else {
      ledger = bare.open(next);
      assertThat(differences()).anyMatch(found -> found.contains("compromised_keys"));
    }
    assertThat(ledger.head()).isEqualTo(head);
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

  /** The tables of a later release. */
  private static Projection version(int number) {
    Projection present = new DerivedTables();
    return (Projection)
        Proxy.newProxyInstance(
            Projection.class.getClassLoader(),
            new Class<?>[] {Projection.class},
            (proxy, method, values) ->
                method.getName().equals("version") ? number : method.invoke(present, values));
  }

  private List<String> differences() {
    return TableComparison.of(ledger.transactions(), ledger.seals(), ledger.projection())
        .differences();
  }
}
