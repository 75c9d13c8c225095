package org.kegver.evidence.sibling.pack;

import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.setup.Testimony;

/**
 * What the audit of a pack found. It names rows, serial numbers and fingerprints, and never a
 * request, a subject, an account or a text that a person typed, so that it may be handed on. The
 * one exception is the name of a witness, which the auditor has pinned.
 */
public final class AuditOutcome {
  /** Failures and other exceptions are each listed up to this number, and then only counted. */
  private static final int MAX_LISTED = 50_000;

  private static final List<String> NOT_PROVED =
      List.of(
          "That a private key was kept secret, or that its holder was entitled to its names.",
          "That a key which was verified offline is unpredictable: its maker could have tried many.",
          "That the times are right. They are the service's own clock.",
          "That revoked certificates reached a CRL, or that the service kept its limits on lines of renewals.",
          "That a certificate's lifetime and key usages were appropriate.");

  /** An exception, which may or may not fail the audit. */
  public record Item(String kind, boolean fails, String reason) {}

  /** Whether a pinned witness vouches for one set of parameters, and what rests on that set. */
  record SetupFinding(
      String parameters, Optional<Testimony> witness, long rsa, long ec, String summary) {
    Json json() {
      return new Json()
          .put("parameters", parameters)
          .put("witness", witness.map(Testimony::json))
          .put("rsaEnrollments", rsa)
          .put("ecEnrollments", ec)
          .put("summary", summary);
    }
  }

  /** The decisions of one month. */
  static final class MonthCounts {
    long online;
    long offline;
    long unverified;
    long renewals;
    long refused;

    /** Rounds down, so that 100% means all. */
    String share() {
      long keys = online + offline + unverified;
      long permille = keys == 0 ? 0 : 1000 * (online + offline) / keys;
      return keys == 0 ? "no new keys" : permille / 10 + "." + permille % 10 + "%";
    }
  }

  final Map<YearMonth, MonthCounts> months = new TreeMap<>();
  final Map<String, String> facts = new LinkedHashMap<>();
  final List<String> onTrust = new ArrayList<>();
  final List<SetupFinding> setups = new ArrayList<>();
  final AuditPeriod period;
  long requests;
  long compared;
  boolean hasWitnesses;

  /** Whether the whole chain was followed. Otherwise the months have only some of their rows. */
  boolean finished;

  private final List<Item> items = new ArrayList<>();
  private long failures;
  private long notices;

  AuditOutcome(AuditPeriod period) {
    this.period = period;
  }

  public boolean passed() {
    return failures == 0;
  }

  public String conclusion() {
    if (!passed()) {
      return "The audit of " + period + " FAILED, with " + Text.count(failures, "failure") + ".";
    }
    return "The audit of "
        + period
        + " passed"
        + (compared == 0 ? ", but the ledger was NOT COMPARED with the CA's certificates: " : ": ")
        + Text.count(requests, "request")
        + " verified again, "
        + Text.count(compared, "certificate")
        + " compared, "
        + Text.count(notices, "exception")
        + " to read.";
  }

  /** The failures first. */
  public List<Item> exceptions() {
    return items.stream().sorted(Comparator.comparing(item -> !item.fails)).toList();
  }

  /** How many exceptions were beyond the limit of {@link #exceptions}. */
  public long unlisted() {
    return failures + notices - items.size();
  }

  public List<String> onTrust() {
    return List.copyOf(onTrust);
  }

  /** A paragraph for each set of parameters in use. It is empty unless a witness was pinned. */
  public List<String> setups() {
    return setups.stream().map(SetupFinding::summary).toList();
  }

  public List<String> notProved() {
    List<String> open = new ArrayList<>(NOT_PROVED);
    if (hasWitnesses) {
      open.add(
          "That the key of a certificate from an earlier period is witnessed, even if it is still valid. Audit that period with the witness too.");
    }
    if (setups.stream().anyMatch(set -> set.witness().isPresent())) {
      open.addAll(Testimony.ASSUMPTIONS);
    }
    return open;
  }

  public Json json() {
    List<Json> listed =
        exceptions().stream()
            .map(
                item ->
                    new Json()
                        .put("kind", item.kind)
                        .put("fails", item.fails)
                        .put("reason", item.reason))
            .toList();
    Json json =
        new Json()
            .put("status", passed() ? "ok" : "rejected")
            .put("conclusion", conclusion())
            .put("requestsVerified", requests)
            .put("certificatesCompared", compared)
            .put("failures", failures)
            .put("exceptions", listed)
            .put("unlisted", unlisted())
            .put("onTrust", onTrust)
            .put("notProved", notProved());
    return hasWitnesses
        ? json.put("setups", setups.stream().map(SetupFinding::json).toList())
        : json;
  }

  /** One self-contained page. */
  public String html() {
    return AuditPage.of(this);
  }

  MonthCounts month(Instant time) {
    return months.computeIfAbsent(
        YearMonth.from(time.atOffset(ZoneOffset.UTC)), month -> new MonthCounts());
  }

  void fail(String kind, String reason) {
    if (++failures <= MAX_LISTED) {
      items.add(new Item(kind, true, reason));
    }
  }

  void notice(String kind, String reason) {
    if (++notices <= MAX_LISTED) {
      items.add(new Item(kind, false, reason));
    }
  }
}
