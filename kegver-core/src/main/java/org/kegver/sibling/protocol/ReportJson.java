package org.kegver.sibling.protocol;

import org.kegver.Report;
import org.kegver.sibling.base.Json;

/** A report as JSON, the same from the command, the service and the ledger. */
public final class ReportJson {
  private ReportJson() {}

  /** What was found, without the explanations. */
  public static Json facts(Report report) {
    return new Json()
        .put("verdict", report.verdict().code())
        .put("reason", report.reason())
        .put("mode", report.mode().map(Report.Mode::code))
        .put("subject", report.subject())
        .put("names", report.names())
        .put("keyType", report.keyType())
        .put("keyHash", report.keyHash())
        .put("transcriptHash", report.transcriptHash())
        .put("parameters", report.parametersFingerprint())
        .put("attempt", report.attempt())
        .put("verifiedAt", report.verifiedAt());
  }

  public static Json whole(Report report) {
    return facts(report)
        .put("checks", report.checks().stream().map(ReportJson::json).toList())
        .put("proved", report.proved())
        .put("notProved", report.notProved());
  }

  private static Json json(Report.Check check) {
    return new Json()
        .put("id", check.id())
        .put("outcome", check.outcome().code())
        .put("description", check.description());
  }
}
