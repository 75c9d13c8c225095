package org.kegver.web.internal.security;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.Bytes;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.ledger.Ledger;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.core.userdetails.UsernameNotFoundException;
import org.springframework.security.crypto.factory.PasswordEncoderFactories;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.stereotype.Component;

/** Local accounts. Each has a password for the pages and may have a token for the routes. */
@Component
public record Accounts(JdbcClient db, Ledger ledger) implements UserDetailsService {
  public static final String TOKEN_PREFIX = "kgv_token_";

  private static final String NAME = "[a-z0-9][a-z0-9._@-]{0,63}";
  private static final int MIN_PASSWORD = 12;
  private static final PasswordEncoder ENCODER =
      PasswordEncoderFactories.createDelegatingPasswordEncoder();
  private static final String SELECT =
      "select name, role, token_hash is not null as has_token, disabled from accounts ";

  /** bcrypt ignores any bytes beyond this. */
  private static final int MAX_PASSWORD_BYTES = 72;

  /** An account, without its secrets. */
  public record Account(String name, Role role, boolean hasToken, boolean disabled) {}

  public List<Account> all() {
    return db.sql(SELECT + "order by name").query(Account.class).list();
  }

  public Optional<Account> find(String name) {
    return name.matches(NAME)
        ? db.sql(SELECT + "where name = ?").param(name).query(Account.class).optional()
        : Optional.empty();
  }

  Optional<Account> withToken(String token) {
    return db.sql(SELECT + "where token_hash = ? and not disabled")
        .param(RandomSecrets.hash(token))
        .query(Account.class)
        .optional();
  }

  @Override
  public UserDetails loadUserByUsername(String name) {
    Account account =
        find(name).orElseThrow(() -> new UsernameNotFoundException("no such account"));
    String hash =
        db.sql("select password_hash from accounts where name = ?")
            .param(name)
            .query(String.class)
            .single();
    return User.withUsername(name)
        .password(hash)
        .authorities(account.role().authorities())
        .disabled(account.disabled())
        .build();
  }

  public boolean hasPassword(String name, String password) {
    return find(name).filter(account -> !account.disabled()).isPresent()
        && Bytes.utf8(password).length() <= MAX_PASSWORD_BYTES
        && ENCODER.matches(password, loadUserByUsername(name).getPassword());
  }

  public void create(String actor, String name, Role role, String password) {
    String hash = hash(password);
    ledger.run(writer -> insert(writer, actor, name, role, hash));
  }

  /** Makes the first administrator, unless there is any account. Returns whether it did. */
  public boolean createFirst(
      Ledger.Writer writer, String actor, String name, String password, String token) {
    if (!all().isEmpty()) {
      return false;
    }
    insert(writer, actor, name, Role.ADMIN, hash(password));
    db.sql("update accounts set token_hash = ? where name = ?")
        .params(RandomSecrets.hash(token), name)
        .update();
    return true;
  }

  public void setPassword(String actor, String name, String password) {
    change(name, new LedgerRow.SetPassword(actor, name), "password_hash", hash(password));
  }

  /** Replaces the account's token, and returns the new one this once. */
  public String newToken(String actor, String name) {
    String token = RandomSecrets.create(TOKEN_PREFIX);
    change(name, new LedgerRow.NewToken(actor, name), "token_hash", RandomSecrets.hash(token));
    return token;
  }

  public void setDisabled(String actor, String name, boolean disabled) {
    LedgerRow action =
        disabled
            ? new LedgerRow.DisableAccount(actor, name)
            : new LedgerRow.EnableAccount(actor, name);
    change(name, action, "disabled", disabled);
  }

  private void change(String name, LedgerRow action, String column, Object value) {
    ledger.run(
        writer -> {
          if (find(name).isEmpty()) {
            throw Refusal.notFound("account");
          }
          writer.append(action);
          db.sql("update accounts set " + column + " = ? where name = ?")
              .params(value, name)
              .update();
          if (all().stream().noneMatch(left -> left.role() == Role.ADMIN && !left.disabled())) {
            throw new Refusal(
                HttpStatus.CONFLICT,
                "last-administrator",
                "The last administrator cannot be disabled.");
          }
        });
  }

  private void insert(
      Ledger.Writer writer, String actor, String name, Role role, String passwordHash) {
    if (!name.matches(NAME) || role == Role.REQUESTER) {
      throw Refusal.badInput(
          "An account's name has 1 to 64 of a-z, 0-9 and . _ @ -, and its role is admin, officer or monitor.");
    }
    if (find(name).isPresent()) {
      throw new Refusal(
          HttpStatus.CONFLICT, "account-exists", "There is already an account of this name.");
    }
    writer.append(new LedgerRow.CreateAccount(actor, name, role.toString()));
    db.sql("insert into accounts (name, role, password_hash, disabled) values (?, ?, ?, false)")
        .params(name, role.name(), passwordHash)
        .update();
  }

  private String hash(String password) {
    if (password.codePointCount(0, password.length()) < MIN_PASSWORD
        || Bytes.utf8(password).length() > MAX_PASSWORD_BYTES) {
      throw Refusal.badInput(
          "A password needs at least "
              + MIN_PASSWORD
              + " characters, and at most "
              + MAX_PASSWORD_BYTES
              + " bytes.");
    }
    return Objects.requireNonNull(ENCODER.encode(password));
  }
}
