package org.kegver.web.internal.restore;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.ledger.JournalEntry;
import org.kegver.web.internal.ledger.RestoreCheck;
import org.kegver.web.internal.security.AccountSecrets;
import org.kegver.web.internal.security.Accounts;
import org.kegver.web.internal.security.Role;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.security.crypto.factory.PasswordEncoderFactories;
import org.springframework.stereotype.Component;

/** Repeats the last lost change of each account's password and token, and disables it again. */
@Component
record RepeatedAccountChanges(Accounts accounts, RestoreCheck check) {
  private static final Logger LOG = LoggerFactory.getLogger(RepeatedAccountChanges.class);

  private enum Part {
    PASSWORD,
    TOKEN,
    STATE
  }

  private record Subject(String account, Part part) {}

  /** The time is when a person made the change, even if the row only repeats it. */
  private record Change(JournalEntry entry, LedgerRow row, Instant time) {}

  /**
   * A lost change gives way to a later one in the ledger, since this instance's journal may be
   * older than what another instance has repeated, or than what someone has done since.
   *
   * @param kept all of the journal, since a row that the ledger still has outdates earlier ones too
   * @param unknown the ledger's rows that this instance's journal lacks
   */
  void repeat(RestoreWriter out, List<JournalEntry> kept, List<JournalEntry> unknown) {
    Map<Subject, Change> others = latest(unknown);
    latest(kept)
        .forEach(
            (subject, change) -> {
              if (!check.holds(change.entry().seq(), change.entry().hash())
                  && !isOutdated(change, others.get(subject))) {
                accounts.find(subject.account()).ifPresent(account -> apply(out, account, change));
              }
            });
  }

  private void apply(RestoreWriter out, Accounts.Account account, Change change) {
    String name = account.name();
    Optional<Instant> firstAt = Optional.of(change.time());
    if (change.row() instanceof LedgerAction.SetPassword) {
      out.add(
          new LedgerAction.SetPassword(Restoration.ACTOR, name, firstAt), change.entry().annex());
    } else if (change.row() instanceof LedgerAction.NewToken) {
      out.add(new LedgerAction.NewToken(Restoration.ACTOR, name, firstAt), change.entry().annex());
    } else if (change.row() instanceof LedgerAction.RemoveToken) {
      out.add(new LedgerAction.RemoveToken(Restoration.ACTOR, name, firstAt));
    } else if (change.row() instanceof LedgerAction.DisableAccount && !account.disabled()) {
      out.add(new LedgerAction.DisableAccount(Restoration.ACTOR, name));
      if (accounts.all().stream()
          .noneMatch(left -> left.role() == Role.ADMIN && !left.disabled())) {
        lockOut(out, name);
      }
    }
  }

  /**
   * Nobody could enable the last administrator later, so it stays, with secrets that nobody has.
   */
  private static void lockOut(RestoreWriter out, String name) {
    String password =
        Objects.requireNonNull(
            PasswordEncoderFactories.createDelegatingPasswordEncoder()
                .encode(RandomSecrets.create("")));
    out.add(
        new LedgerAction.SetPassword(Restoration.ACTOR, name),
        new AccountSecrets(password, "").annex());
    out.add(
        new LedgerAction.NewToken(Restoration.ACTOR, name),
        new AccountSecrets("", RandomSecrets.random(32).hex()).annex());
    out.add(new LedgerAction.EnableAccount(Restoration.ACTOR, name));
    LOG.atWarn()
        .addKeyValue("account", name)
        .log(
            "the last administrator was disabled after the backup, so its password and token no longer work; run kegver serve --reset-password");
  }

  private static boolean isOutdated(Change lost, @Nullable Change other) {
    return other != null && !other.time().isBefore(lost.time());
  }

  /** The last change of each subject, in the order in which they were made. */
  private static Map<Subject, Change> latest(List<JournalEntry> entries) {
    Map<Subject, Change> latest = new LinkedHashMap<>();
    // A journal that was filled after a restore has the backup's rows a second time.
    for (JournalEntry entry : new LinkedHashSet<>(entries)) {
      LedgerRow row = entry.row().orElse(null);
      if (row instanceof LedgerAction.CreateAccount made) {
        put(latest, entry, made.account(), Optional.empty(), Part.values());
      } else if (row instanceof LedgerAction.SetPassword change) {
        put(latest, entry, change.account(), change.firstAt(), Part.PASSWORD);
      } else if (row instanceof LedgerAction.NewToken change) {
        put(latest, entry, change.account(), change.firstAt(), Part.TOKEN);
      } else if (row instanceof LedgerAction.RemoveToken change) {
        put(latest, entry, change.account(), change.firstAt(), Part.TOKEN);
      } else if (row instanceof LedgerAction.DisableAccount change) {
        put(latest, entry, change.account(), Optional.empty(), Part.STATE);
      } else if (row instanceof LedgerAction.EnableAccount change) {
        put(latest, entry, change.account(), Optional.empty(), Part.STATE);
      }
    }
    return latest;
  }

  private static void put(
      Map<Subject, Change> latest,
      JournalEntry entry,
      String account,
      Optional<Instant> firstAt,
      Part... parts) {
    for (Part part : parts) {
      Subject subject = new Subject(account, part);
      latest.remove(subject);
      latest.put(
          subject,
          new Change(entry, entry.row().orElseThrow(), firstAt.orElse(entry.recordedAt())));
    }
  }
}
