package org.kegver.cli.internal.verify;

import java.io.PrintWriter;
import org.kegver.Report;
import org.kegver.cli.internal.shell.TextLayout;
import org.kegver.evidence.sibling.archive.EvidenceArchive.Findings;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.protocol.ReportJson;
import org.kegver.sibling.protocol.WitnessPins;

/** What the check of an evidence archive found, as text and as JSON. */
public final class EvidenceView {
  private EvidenceView() {}

  public static boolean isGood(Findings findings) {
    return findings instanceof Findings.Intact intact && intact.isGood();
  }

  public static String headline(Findings findings) {
    if (findings instanceof Findings.Rejected rejected) {
      return "REJECTED as evidence, by the check " + rejected.check();
    }
    Findings.Intact intact = (Findings.Intact) findings;
    LedgerRow.Decision decision = intact.decision();
    return TextLayout.verdict(intact.report())
        + (decision.isAllowed() ? "" : ", REFUSED as " + Text.printable(decision.decision()))
        + (intact.warnings().isEmpty() ? "" : ", with a WARNING")
        + "; evidence of enrollment "
        + intact.enrollment()
        + (intact.onTrust().isEmpty() ? "" : ", partly on trust");
  }

  public static Json json(Findings findings) {
    if (findings instanceof Findings.Rejected rejected) {
      return new Json()
          .put("verdict", rejected.verdict())
          .put("reason", rejected.reason())
          .put("evidence", "rejected")
          .put("failedCheck", rejected.check());
    }
    Findings.Intact intact = (Findings.Intact) findings;
    LedgerRow.Decision decision = intact.decision();
    return ReportJson.whole(intact.report())
        .putAll(WitnessPins.json(intact.report()))
        .put("notProved", intact.notProved())
        .put("decision", decision.decision())
        .put("evidence", "intact")
        .put("enrollment", intact.enrollment())
        .put("route", decision.route())
        .put("renewal", decision.isRenewal())
        .put("serial", intact.certificate().map(Certificate::serialHex))
        .put("passedChecks", intact.passed())
        .put("checkpoints", intact.checkpoints().stream().map(Checkpoint::json).toList())
        .put("warnings", intact.warnings())
        .put("onTrust", intact.onTrust());
  }

  /** Prints the details that follow the headline. */
  public static void print(PrintWriter out, Findings findings) {
    if (findings instanceof Findings.Rejected rejected) {
      TextLayout.paragraph(out, "  ", rejected.reason());
      return;
    }
    Findings.Intact intact = (Findings.Intact) findings;
    Report report = intact.report();
    LedgerRow.Decision decision = intact.decision();
    intact.warnings().forEach(warning -> TextLayout.paragraph(out, "  Warning: ", warning));
    TextLayout.paragraph(out, "  ", report.reason());
    // What a witness says follows the reason that the CA could record.
    if (!report.reason().startsWith(decision.reason())) {
      TextLayout.paragraph(out, "  The CA recorded: ", decision.reason());
    }
    report.subject().ifPresent(subject -> TextLayout.names(out, "  ", subject, report.names()));
    intact
        .certificate()
        .ifPresent(certificate -> out.println("  Serial:  " + certificate.serialHex()));
    TextLayout.list(
        out,
        "Checked in the archive",
        intact.passed().stream().map(Findings.Check::description).toList());
    TextLayout.list(out, "Taken from the archive on trust", intact.onTrust());
    TextLayout.list(out, "Proved, as of " + report.verifiedAt(), report.proved());
    TextLayout.list(out, "Not proved", intact.notProved());
  }
}
