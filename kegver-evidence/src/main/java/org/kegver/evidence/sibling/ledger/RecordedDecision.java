package org.kegver.evidence.sibling.ledger;

import static org.kegver.sibling.base.FormatException.require;

import java.util.List;
import java.util.Optional;
import org.kegver.Parameters;
import org.kegver.Report;
import org.kegver.Verdict;
import org.kegver.Verifier;
import org.kegver.ca.sibling.Ruling.Code;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;

/**
 * What a row of the kind {@code decision} says.
 *
 * @param first the earlier decision that verified this key, if there was one
 * @param report the facts of the verification, as {@link ReportJson#facts} wrote them
 */
public record RecordedDecision(
    long seq,
    String route,
    String decision,
    String reason,
    long policy,
    Optional<Long> first,
    Optional<Bytes> receipt,
    Optional<Bytes> request,
    JsonObject report) {
  public static final String KIND = "decision";
  public static final String IMPORT = "import";

  public static RecordedDecision read(long seq, JsonObject body) throws FormatException {
    return new RecordedDecision(
        seq,
        body.text("route"),
        body.text("decision"),
        body.text("reason"),
        body.number("policy"),
        body.optionalNumber("first"),
        body.base64("receipt"),
        body.base64("request"),
        body.object("report"));
  }

  public boolean isAllowed() {
    return decision.equals(Code.ALLOWED.toString());
  }

  /** Whether it rests on an earlier decision's transcript. A plugin verifies each request anew. */
  public boolean isRenewal() {
    return first.isPresent() && !route.equals(IMPORT);
  }

  public byte[] requestFile() {
    return request.orElse(Bytes.EMPTY).toArray();
  }

  /** The fingerprint of the parameters that the transcript names, if the verifier had them. */
  public Optional<String> parameters() throws FormatException {
    return report.text("verdict").equals(Verdict.UNKNOWN_PARAMETERS.code())
        ? Optional.empty()
        : report.optionalText("parameters");
  }

  /** A verifier as of this decision, under what the body of its policy's row asks of its route. */
  public Verifier verifier(List<Parameters> known, JsonObject policyBody) throws FormatException {
    Optional<String> named = parameters();
    Verifier verifier =
        Verifier.of(
                known.stream().filter(set -> named.equals(Optional.of(set.fingerprint()))).toList())
            .withPolicy(RecordedPolicy.read(policyBody, route))
            .at(report.time("verifiedAt"));
    return RecordedVerdict.verifier(
        verifier, report.optionalText("verdict"), report.optionalText("transcriptHash"));
  }

  /**
   * Verifies the request again, and fails unless that finds what is recorded. Whether a renewal's
   * Receipt is that of its first decision is left to the caller.
   */
  public Report confirm(Verifier verifier) throws FormatException {
    Report again = verifier.verify(requestFile());
    String recorded = report.text("verdict");
    require(
        again.verdict().code().equals(recorded),
        "it records the verdict "
            + Text.quote(recorded)
            + ", but its request gets "
            + again.verdict());
    require(
        again.keyHash().equals(report.optionalText("keyHash"))
            && again.subject().equals(report.optionalText("subject"))
            && again.names().equals(report.texts("names"))
            && again.transcriptHash().equals(report.optionalText("transcriptHash"))
            && again.mode().map(Report.Mode::code).equals(report.optionalText("mode")),
        "it records another key, transcript or mode, or other names, than its request has");
    if (receipt.isEmpty()) {
      // Only a plugin has modes that let an unverified key through.
      require(
          first.isEmpty() && (!isAllowed() || route.equals(IMPORT)),
          "it allows a key with no Receipt");
    } else if (isRenewal()) {
      require(
          isAllowed()
              && again.keyHash().isPresent()
              && again.verdict() != Verdict.BAD_REQUEST_SIGNATURE,
          "it renews a key on a request that the key did not sign");
    } else {
      require(
          isAllowed() && receipt.equals(again.receipt().map(earned -> Bytes.of(earned.encoded()))),
          "its Receipt is not one that its request earns");
    }
    return again;
  }
}
