package org.kegver.web.internal.tables;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.FormatException;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.ledger.SealedRow;
import org.kegver.web.internal.security.AccountSecrets;

/** The tables of local accounts. The hashes of passwords and tokens are in their rows' annexes. */
record AccountTables(Sql sql, SealedRow stored) {
  void apply(LedgerRow row) {
    // An adopted change has no annex, since the account's first row got its newest hashes.
    AccountSecrets secrets = AccountSecrets.of(stored.annex());
    if (row instanceof LedgerAction.CreateAccount made) {
      sql.update(
          "insert into accounts (name, role, password_hash, disabled) values (?, ?, '', false)",
          made.account(),
          made.role().toUpperCase(Locale.ROOT));
      sql.update(
          "insert into account_rows values (?, ?, ?, ?)",
          made.account(),
          stored.seq(),
          stored.seq(),
          stored.seq());
      set(made.account(), "password", secrets.passwordHash());
      set(made.account(), "token", secrets.tokenHash());
    } else if (row instanceof LedgerAction.SetPassword change) {
      set(change.account(), "password", secrets.passwordHash());
    } else if (row instanceof LedgerAction.NewToken change) {
      set(change.account(), "token", secrets.tokenHash());
    } else if (row instanceof LedgerAction.RemoveToken change) {
      sql.update("update accounts set token_hash = null where name = ?", change.account());
      sql.update(
          "update account_rows set token_seq = ? where name = ?", stored.seq(), change.account());
    } else if (row instanceof LedgerAction.DisableAccount change) {
      sql.update("update accounts set disabled = true where name = ?", change.account());
    } else if (row instanceof LedgerAction.EnableAccount change) {
      sql.update("update accounts set disabled = false where name = ?", change.account());
    }
  }

  /** Gives each account's present hashes to the row that made it. */
  static Map<Long, String> earlierAnnexes(Sql sql) throws FormatException {
    Map<Long, String> annexes = new HashMap<>();
    for (Ledger.Row row :
        sql.statements()
            .db()
            .sql("select * from ledger where kind = 'action' and body like '%create-account%'")
            .query((found, number) -> Ledger.Row.read(found))
            .list()) {
      row.entry()
          .read(LedgerAction.CreateAccount.class)
          .flatMap(
              made ->
                  sql.first(
                      AccountSecrets.class,
                      "select password_hash, coalesce(token_hash, '') as token_hash from accounts where name = ?",
                      made.account()))
          .ifPresent(secrets -> annexes.put(row.entry().seq(), secrets.annex()));
    }
    return annexes;
  }

  private void set(String account, String secret, String hash) {
    if (!hash.isEmpty()) {
      sql.update("update accounts set " + secret + "_hash = ? where name = ?", hash, account);
      sql.update(
          "update account_rows set " + secret + "_seq = ? where name = ?", stored.seq(), account);
    }
  }
}
