package org.kegver.web.internal.start;

import java.nio.file.Path;
import java.util.List;
import org.kegver.InputException;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.security.Accounts;
import org.springframework.stereotype.Component;

/**
 * Resets a password for an operator who is locked out. This needs the data folder and the database,
 * whose holder could do anything anyway, and it leaves a row in the ledger.
 */
@Component
record PasswordReset(DataFolder folder, Accounts accounts) {

  /** Returns the file that holds the new password. It is written before the password is set. */
  Path reset(String name) {
    List<String> enabled =
        accounts.all().stream()
            .filter(account -> !account.disabled())
            .map(Accounts.Account::name)
            .toList();
    if (!enabled.contains(name)) {
      throw new InputException(
          "no enabled account has that name; the accounts are " + String.join(", ", enabled));
    }
    String file = "password-" + name + "-" + RandomSecrets.random(4).hex() + ".txt";
    accounts.setPassword("(command line)", name, folder.line(file, () -> RandomSecrets.create("")));
    return folder.file(file);
  }
}
