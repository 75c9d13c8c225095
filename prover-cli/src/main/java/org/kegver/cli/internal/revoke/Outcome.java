package org.kegver.cli.internal.revoke;

import java.util.List;
import java.util.Optional;
import org.kegver.cli.internal.remote.Answer;
import org.kegver.cli.internal.remote.CertificateStatus;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.Certificate;
import tools.jackson.databind.JsonNode;

/**
 * What became of a revocation.
 *
 * @param totals empty if only the status of the holder's own certificate is known
 */
record Outcome(Optional<Totals> totals, List<Entry> certificates) {
  /**
   * The service's counts.
   *
   * @param owed those that no CRL is known to list yet
   * @param elsewhere enrollments whose certificate another CA issued, unseen by the service
   */
  record Totals(long revoked, long owed, long elsewhere) {}

  /**
   * One certificate.
   *
   * @param revokedAt empty if a dry run has left it valid
   * @param already whether it was revoked before this call
   */
  record Entry(
      Optional<Long> enrollment,
      String serial,
      String subject,
      String reason,
      Optional<String> revokedAt,
      boolean owed,
      boolean already) {}

  static Outcome of(Answer answer) {
    JsonNode json = answer.json();
    return new Outcome(
        Optional.of(
            new Totals(
                answer.number(json, "revoked"),
                answer.number(json, "owed"),
                answer.number(json, "elsewhere"))),
        answer.items(json, "certificates").stream().map(item -> entry(answer, item)).toList());
  }

  static Outcome of(Certificate own, CertificateStatus.Revoked status) {
    return new Outcome(
        Optional.empty(),
        List.of(
            new Entry(
                Optional.empty(),
                own.serialHex(),
                own.subject().text(),
                status.reason(),
                Optional.of(status.time()),
                status.owed(),
                true)));
  }

  /** Prints it, and gives the exit status. */
  int report(Shell shell, boolean asJson, boolean dryRun) {
    if (asJson) {
      shell.out().println(json());
    } else {
      certificates.forEach(entry -> shell.out().println(Text.printable(line(entry))));
      if (certificates.isEmpty()) {
        shell.out().println("The service holds no certificate to revoke.");
      }
    }
    if (totals.isEmpty()) {
      shell.error(
          "note: a revoked certificate is no credential, so only an administrator can see what"
              + " became of the rest of its line");
      return certificates.stream().anyMatch(Entry::owed) ? Exit.PEER_FAILED : Exit.OK;
    }
    Totals counts = totals.orElseThrow();
    if (dryRun) {
      if (counts.elsewhere() > 0) {
        shell.error(
            "note: another CA issued for %s, which you would have to revoke there"
                .formatted(Text.count(counts.elsewhere(), "enrollment")));
      }
      return Exit.OK;
    }
    if (counts.owed() > 0) {
      shell.error(
          "not finished: %s still owed, as the issuer has not confirmed or an earlier CA's key is"
                  .formatted(Text.count(counts.owed(), "revocation"))
              + " gone; until a CRL lists a certificate, others still accept it");
    }
    if (counts.elsewhere() > 0) {
      shell.error(
          "not finished: another CA issued for %s; revoke there too"
              .formatted(Text.count(counts.elsewhere(), "enrollment")));
    }
    return counts.owed() > 0 || counts.elsewhere() > 0 ? Exit.PEER_FAILED : Exit.OK;
  }

  private Json json() {
    return new Json()
        .put("revoked", totals.map(Totals::revoked))
        .put("owed", totals.map(Totals::owed))
        .put("elsewhere", totals.map(Totals::elsewhere))
        .put("certificates", certificates.stream().map(Outcome::json).toList());
  }

  private static Json json(Entry entry) {
    return new Json()
        .put("enrollment", entry.enrollment())
        .put("serial", entry.serial())
        .put("subject", entry.subject())
        .put("reason", entry.reason())
        .put("revokedAt", entry.revokedAt())
        .put("owed", entry.owed())
        .put("already", entry.already());
  }

  private static String line(Entry entry) {
    String state = entry.already() ? "Already revoked" : "Revoked";
    if (entry.revokedAt().isEmpty()) {
      state = "Would revoke";
    } else if (entry.owed()) {
      state = "Owed";
    }
    String when = entry.revokedAt().map(time -> ", " + time).orElse("");
    return "%s: serial %s (%s%s) %s"
        .formatted(state, entry.serial(), entry.reason(), when, entry.subject())
        .strip();
  }

  private static Entry entry(Answer answer, JsonNode item) {
    return new Entry(
        Optional.of(answer.number(item, "enrollment")),
        answer.text(item, "serial"),
        answer.text(item, "subject"),
        answer.text(item, "reason"),
        answer.optionalText(item, "revokedAt"),
        answer.flag(item, "owed"),
        answer.flag(item, "already"));
  }
}
