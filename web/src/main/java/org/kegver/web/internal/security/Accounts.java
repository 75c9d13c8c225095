package org.kegver.web.internal.security;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.evidence.sibling.ledger.Team;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.requester.Grant;
import org.kegver.web.internal.requester.Profiles;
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
public record Accounts(JdbcClient db, Ledger ledger, Profiles profiles)
    implements UserDetailsService {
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

  public Account get(String name) {
    return find(name).orElseThrow(() -> Refusal.notFound("account"));
  }

  Optional<Account> withToken(String token) {
    String hash = RandomSecrets.hash(token);
    return db.sql(SELECT + "where token_hash = ? and not disabled")
        .param(hash)
        .query(Account.class)
        .optional()
        .filter(
            account ->
                sealedSecrets(account, "token_seq")
                    .filter(secrets -> secrets.tokenHash().equals(hash))
                    .isPresent());
  }

  @Override
  public UserDetails loadUserByUsername(String name) {
    Optional<Account> account = find(name);
    String hash =
        account
            .flatMap(found -> sealedSecrets(found, "password_seq"))
            .map(AccountSecrets::passwordHash)
            .filter(found -> !found.isEmpty())
            .orElseThrow(() -> new UsernameNotFoundException("no such account"));
    return User.withUsername(name)
        .password(hash)
        .authorities(account.orElseThrow().role().authorities())
        .disabled(account.orElseThrow().disabled())
        .build();
  }

  /**
   * The annex of the row that this column names, if sealed rows give it and the role to the name.
   */
  private Optional<AccountSecrets> sealedSecrets(Account account, String column) {
    record Rows(long created, long secret) {}
    return db.sql("select created_seq, " + column + " from account_rows where name = ?")
        .param(account.name())
        .query((row, number) -> new Rows(row.getLong(1), row.getLong(2)))
        .optional()
        .filter(
            rows -> {
              var made = ledger.read(rows.created(), LedgerAction.CreateAccount.class);
              return made.account().equals(account.name())
                  && made.role().equals(account.role().toString());
            })
        .map(rows -> ledger.sealed(rows.secret()))
        .filter(
            row ->
                FormatException.asInput(row.entry()::row).orElse(null)
                        instanceof LedgerAction.OnAccount change
                    && change.account().equals(account.name()))
        .map(row -> AccountSecrets.of(row.annex()));
  }

  public boolean hasPassword(String name, String password) {
    return find(name).filter(account -> !account.disabled()).isPresent()
        && Bytes.utf8(password).length() <= MAX_PASSWORD_BYTES
        && ENCODER.matches(password, loadUserByUsername(name).getPassword());
  }

  public void create(String actor, String name, Role role, String password) {
    if (role == Role.TEAM || role == Role.REQUESTER) {
      throw Refusal.badInput(
          "An account's role is admin, officer or monitor, or it is a team with patterns.");
    }
    String hash = hash(password);
    ledger.run(writer -> insert(writer, plain(actor, name, role), new AccountSecrets(hash, "")));
  }

  /** Makes a team's account. Its patterns and profiles never change. */
  public void createTeam(
      String actor, String name, List<String> patterns, List<String> allowed, String password) {
    if (patterns.isEmpty() || allowed.isEmpty()) {
      throw Refusal.badInput("A team needs at least one pattern and one profile.");
    }
    allowed.forEach(profiles::require);
    var row =
        new LedgerAction.CreateAccount(
            actor,
            name,
            Team.ROLE,
            Optional.of(Grant.parse("", List.of(), patterns, "").patternTexts()),
            Optional.of(allowed.stream().distinct().toList()));
    String hash = hash(password);
    ledger.run(writer -> insert(writer, row, new AccountSecrets(hash, "")));
  }

  private static LedgerAction.CreateAccount plain(String actor, String name, Role role) {
    return new LedgerAction.CreateAccount(
        actor, name, role.toString(), Optional.empty(), Optional.empty());
  }

  /** Makes the first administrator, unless there is any account. Returns whether it did. */
  public boolean createFirst(
      Ledger.Writer writer, String actor, String name, String password, String token) {
    if (!all().isEmpty()) {
      return false;
    }
    insert(
        writer,
        plain(actor, name, Role.ADMIN),
        new AccountSecrets(hash(password), RandomSecrets.hash(token)));
    return true;
  }

  public void setPassword(String actor, String name, String password) {
    setPassword(actor, name, password, false);
  }

  /** Whoever knew the old password may have made a token, so both can go in one step. */
  public void setPassword(String actor, String name, String password, boolean removeToken) {
    AccountSecrets secrets = new AccountSecrets(hash(password), "");
    ledger.run(
        writer -> {
          change(writer, name, new LedgerAction.SetPassword(actor, name), secrets);
          if (removeToken) {
            removeToken(writer, actor, name);
          }
        });
  }

  /** Returns whether the account had a token. */
  public boolean removeToken(String actor, String name) {
    return ledger.write(writer -> removeToken(writer, actor, name));
  }

  private boolean removeToken(Ledger.Writer writer, String actor, String name) {
    boolean had = get(name).hasToken();
    if (had) {
      writer.append(new LedgerAction.RemoveToken(actor, name, Optional.empty()));
    }
    return had;
  }

  /** Replaces the account's token, and returns the new one this once. */
  public String newToken(String actor, String name) {
    String token = RandomSecrets.create(TOKEN_PREFIX);
    change(
        name,
        new LedgerAction.NewToken(actor, name),
        new AccountSecrets("", RandomSecrets.hash(token)));
    return token;
  }

  public void setDisabled(String actor, String name, boolean disabled) {
    LedgerRow action =
        disabled
            ? new LedgerAction.DisableAccount(actor, name)
            : new LedgerAction.EnableAccount(actor, name);
    change(name, action, new AccountSecrets("", ""));
  }

  private void change(String name, LedgerRow action, AccountSecrets secrets) {
    ledger.run(writer -> change(writer, name, action, secrets));
  }

  private void change(Ledger.Writer writer, String name, LedgerRow action, AccountSecrets secrets) {
    if (find(name).isEmpty()) {
      throw Refusal.notFound("account");
    }
    writer.append(action, secrets.annex());
    if (all().stream().noneMatch(left -> left.role() == Role.ADMIN && !left.disabled())) {
      throw new Refusal(
          HttpStatus.CONFLICT, "last-administrator", "The last administrator cannot be disabled.");
    }
  }

  private void insert(
      Ledger.Writer writer, LedgerAction.CreateAccount row, AccountSecrets secrets) {
    String name = row.account();
    if (!name.matches(NAME)) {
      throw Refusal.badInput("An account's name has 1 to 64 of a-z, 0-9 and . _ @ -.");
    }
    if (find(name).isPresent()) {
      throw new Refusal(
          HttpStatus.CONFLICT, "account-exists", "There is already an account of this name.");
    }
    writer.append(row, secrets.annex());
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
