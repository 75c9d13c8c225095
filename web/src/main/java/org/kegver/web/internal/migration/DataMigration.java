package org.kegver.web.internal.migration;

import java.util.List;
import org.flywaydb.core.api.migration.BaseJavaMigration;
import org.flywaydb.core.api.migration.Context;
import org.kegver.sibling.base.FormatException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Fills new tables from the rows that a database already has. Its name gives its version. */
abstract class DataMigration extends BaseJavaMigration {
  private final List<String> tables;

  DataMigration(String... tables) {
    this.tables = List.of(tables);
  }

  abstract void fill(JdbcClient db) throws FormatException;

  @Override
  public final void migrate(Context context) throws FormatException {
    JdbcClient db =
        JdbcClient.create(new SingleConnectionDataSource(context.getConnection(), true));
    // H2 commits the rows separately from Flyway's history, so a killed migration may run again.
    tables.forEach(table -> db.sql("delete from " + table).update());
    fill(db);
  }
}
