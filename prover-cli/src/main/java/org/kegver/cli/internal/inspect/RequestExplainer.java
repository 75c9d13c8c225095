package org.kegver.cli.internal.inspect;

import java.io.PrintWriter;
import java.util.List;
import org.kegver.Parameters;
import org.kegver.Report;
import org.kegver.Verdict;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.TextLayout;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.protocol.ReportJson;
import org.kegver.sibling.protocol.Transcript;
import org.kegver.sibling.protocol.WitnessPins;

/** Explains a certificate request, and the report on it. */
final class RequestExplainer {
  private static final String SUMMARY =
      "This is a certificate request: it asks a certificate authority (CA) to certify a key.";

  private static final List<String> WORDS =
      List.of(
          "Transcript: mathematical evidence of how the key was made. It reveals nothing of the"
              + " private key.",
          "Share and seed: the user first commits to a secret number, the share. A second number, the"
              + " seed, is fixed only after that. The two together decide the key.",
          "Online: the seed comes from a ticket, which is fresh randomness signed by the CA."
              + " Offline: the seed is computed from the commitment, and the CA adds nothing"
              + " random. Only online protects against a bad random generator.");

  private RequestExplainer() {}

  static Explanation explain(byte[] file, Report report, List<Parameters> parameters)
      throws FormatException {
    Request request = Request.read(file);
    boolean unchecked = parameters.isEmpty() && report.verdict() == Verdict.UNKNOWN_PARAMETERS;
    Explanation explanation =
        new Explanation(FileKind.REQUEST, request.encoded(), SUMMARY)
            .fields(ReportJson.whole(report).putAll(WitnessPins.json(report)))
            .line("Subject", request.subject().text())
            .line("Names", report.names())
            .fact("Key", "key", request.key().description())
            .line("Key hash", request.key().hash().hex())
            .unknown("ca", "ticketIssuedAt")
            .status(report.isOk() || parameters.isEmpty() ? Exit.OK : Exit.REJECTED)
            .size(
                "  subject and names",
                request.subject().encoded().length() + request.names().length())
            .size("  public key", request.key().canonical().length())
            .size("  signature", request.signed().signature().encoded().length());
    report
        .mode()
        .ifPresent(
            mode -> explanation.line(report.isOk() ? "Made" : "Claims to be made", mode.code()));
    report.parametersFingerprint().ifPresent(named -> describeCa(explanation, named, parameters));
    report.transcriptHash().ifPresent(hash -> explanation.line("Transcript hash", hash));
    Transcript.of(request).ifPresent(transcript -> describe(explanation, transcript));

    explanation.line("Checked as of", report.verifiedAt()).text(PrintWriter::println);
    if (unchecked) {
      String reason = "Give the CA's parameters with --params to check the transcript.";
      explanation
          .fields(new Json().put("reason", reason))
          .line("Result", "NOT VERIFIED. " + reason);
    } else {
      explanation.line("Result", TextLayout.verdict(report) + ". " + report.reason());
    }
    return explanation
        .text(out -> printChecks(out, report, unchecked))
        .list("What this proves", "proved", report.proved())
        .list("What this does not prove", "notProved", report.notProved())
        .text(out -> TextLayout.list(out, "Words used here", WORDS));
  }

  private static void describeCa(Explanation explanation, String named, List<Parameters> given) {
    given.stream()
        .filter(parameters -> parameters.fingerprint().equals(named))
        .findFirst()
        .ifPresent(parameters -> explanation.fact("For the CA", "ca", parameters.name()));
    explanation.line("Parameters", named);
  }

  private static void describe(Explanation explanation, Transcript transcript) {
    explanation.size("  transcript", transcript.length()).sizes("    ", transcript.partLengths());
    transcript
        .ticket()
        .ifPresent(
            ticket -> explanation.fact("Ticket issued", "ticketIssuedAt", ticket.issuedAt()));
  }

  private static void printChecks(PrintWriter out, Report report, boolean unchecked) {
    out.println();
    out.println("Checks, in order (n/a: there was no ticket, policy or certificate to check)");
    for (Report.Check check : report.checks()) {
      String outcome =
          switch (check.outcome()) {
            case PASSED -> "passed    ";
            case FAILED -> unchecked ? "not run   " : "FAILED    ";
            case NOT_APPLICABLE -> "n/a       ";
            case NOT_REACHED -> "not run   ";
          };
      TextLayout.paragraph(out, "  " + outcome + "  ", check.description());
    }
  }
}
