package org.kegver.cli.internal.enroll;

import java.util.List;
import java.util.Optional;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.client.sibling.ServiceClient.RevocationResult;
import org.kegver.client.sibling.ServiceClient.RevocationResult.Entry;
import org.kegver.client.sibling.ServiceClient.RevocationResult.Totals;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;

/** Shows what became of a revocation, as text or JSON. */
record RevocationView(RevocationResult result) {
  /** Prints it, and gives the exit status. */
  int report(Shell shell, boolean asJson, boolean dryRun) {
    List<Entry> certificates = result.certificates();
    Optional<Totals> totals = result.totals();
    if (asJson) {
      shell.out().println(json(totals, certificates));
    } else {
      certificates.forEach(entry -> shell.print(line(entry)));
      if (certificates.isEmpty()) {
        shell.out().println("The service holds no certificate to revoke.");
      }
    }
    if (totals.isEmpty()) {
      shell.error(
          "note: a revoked certificate is no credential, so only an administrator can see what"
              + " became of the rest of its line of renewals");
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
          "not finished: %s still owed; until a CRL lists a certificate, others still accept it."
                  .formatted(Text.count(counts.owed(), "revocation"))
              + " If another CA issued it, revoke it there and record that on the enrollment's page."
              + " Otherwise the issuer or its HSM is away, or an earlier CA's key is gone");
    }
    if (counts.elsewhere() > 0) {
      shell.error(
          "not finished: another CA issued for %s; revoke there too"
              .formatted(Text.count(counts.elsewhere(), "enrollment")));
    }
    return counts.owed() > 0 || counts.elsewhere() > 0 ? Exit.PEER_FAILED : Exit.OK;
  }

  private static Json json(Optional<Totals> totals, List<Entry> certificates) {
    return new Json()
        .put("revoked", totals.map(Totals::revoked))
        .put("owed", totals.map(Totals::owed))
        .put("elsewhere", totals.map(Totals::elsewhere))
        .put("certificates", certificates.stream().map(RevocationView::json).toList());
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
}
