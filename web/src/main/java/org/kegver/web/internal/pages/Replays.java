package org.kegver.web.internal.pages;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.kegver.Parameters;
import org.kegver.Policy;
import org.kegver.Report;
import org.kegver.Verdict;
import org.kegver.Verifier;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.evidence.sibling.ledger.RecordedIssuers;
import org.kegver.evidence.sibling.ledger.RecordedPolicy;
import org.kegver.evidence.sibling.ledger.RecordedVerdict;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.enroll.EnrollmentRow;
import org.kegver.web.internal.enroll.Verifications;
import org.kegver.web.internal.ledger.Bodies;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.ledger.StrictJson;
import org.kegver.web.internal.params.ParameterSets;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/**
 * Runs a recorded verification again: as of its time, and under the policy and parameters of then.
 */
@Component
final class Replays {
  /**
   * What came of it.
   *
   * @param differences where today's result is not the recorded one; empty if all agrees
   */
  record Replay(
      Optional<Report> report, Optional<ChecksView> explanation, List<String> differences) {}

  private static final String ISSUER_UNKNOWN =
      "That the CA signed the certificate: the ledger lacks the CA's certificate. Download the"
          + " evidence, and check it with kegver verify --ca-cert.";

  private final Ledger ledger;
  private final Bodies bodies;
  private final ParameterSets sets;
  private final Verifications verifications;

  Replays(Ledger ledger, Bodies bodies, ParameterSets sets, Verifications verifications) {
    this.ledger = ledger;
    this.bodies = bodies;
    this.sets = sets;
    this.verifications = verifications;
  }

  /** A renewal has no transcript of its own, so it is the first request that is verified. */
  Replay run(EnrollmentRow row) {
    JsonNode own = bodies.of(row.seq());
    long first = own.path("first").asLong(0) > 0 ? own.path("first").asLong() : row.seq();
    JsonNode body = first == row.seq() ? own : bodies.of(first);
    List<String> differences = new ArrayList<>();
    Stream.concat(
            Stream.of(row.seq(), first, body.path("policy").asLong(0)),
            row.certificate().map(EnrollmentRow.Issued::seq).stream())
        .distinct()
        .filter(seq -> seq > 0 && !fitsChain(seq))
        .forEach(seq -> differences.add("Row " + seq + " of the ledger does not fit its hash."));
    Optional<String> keyHash =
        Optional.of(own.path("report").path("keyHash"))
            .filter(JsonNode::isString)
            .map(JsonNode::asString);
    if (!own.path("decision").asString("").equals(row.decision())
        || (keyHash.isPresent() && !keyHash.equals(row.keyHash()))) {
      differences.add("The search index differs from the ledger.");
    }
    JsonNode recorded = body.path("report");
    if (!body.path("request").isString() || !recorded.path("verifiedAt").isString()) {
      return new Replay(Optional.empty(), Optional.empty(), differences);
    }
    byte[] request = Bodies.der(body.path("request")).toArray();
    Policy policy = policy(body);
    List<Parameters> known =
        sets.all().stream()
            .filter(set -> set.seq() < first)
            .map(ParameterSets.Stored::parameters)
            .toList();
    Verifier verifier =
        RecordedVerdict.verifier(
            Verifier.of(known)
                .withPolicy(policy)
                .at(Instant.parse(recorded.path("verifiedAt").asString())),
            Optional.of(recorded.path("verdict").asString("")),
            Optional.of(recorded.path("transcriptHash"))
                .filter(JsonNode::isString)
                .map(JsonNode::asString));
    Optional<JsonNode> issued = row.certificate().map(found -> bodies.of(found.seq()));
    Report audited =
        verifications.queued(
            () ->
                issued.isPresent()
                    ? audit(verifier, request, issued.orElseThrow())
                    : verifier.verify(request));
    // An imported certificate has no chain. That belies no record, so the request stands alone.
    boolean issuerUnknown = audited.verdict() == Verdict.ISSUER_NOT_CHECKED;
    Report report = issuerUnknown ? verifications.queued(() -> verifier.verify(request)) : audited;
    String verdict = recorded.path("verdict").asString("");
    if (!report.verdict().code().equals(verdict)) {
      differences.add(
          "The ledger records the verdict "
              + Text.printable(verdict)
              + ", but it is now "
              + report.verdict()
              + ". "
              + report.reason());
    }
    if (row.origin()
        .filter(
            origin ->
                report.isOk()
                    && origin.online() != report.mode().equals(Optional.of(Report.Mode.ONLINE)))
        .isPresent()) {
      differences.add("The search index gives another mode than the transcript.");
    }
    Optional<Parameters> used =
        report.parametersFingerprint().flatMap(sets::find).map(ParameterSets.Stored::parameters);
    ChecksView explanation = ChecksView.of(report, request, policy, used);
    return new Replay(
        Optional.of(report),
        Optional.of(issuerUnknown ? explanation.withNotProved(ISSUER_UNKNOWN) : explanation),
        differences);
  }

  private static Report audit(Verifier verifier, byte[] request, JsonNode issued) {
    List<Bytes> chain = issued.path("chain").valueStream().map(Bodies::der).toList();
    try {
      return RecordedIssuers.verifier(verifier, chain)
          .audit(request, Bodies.der(issued.path("certificate")).toArray());
    } catch (FormatException e) {
      throw new Refusal(
          HttpStatus.INTERNAL_SERVER_ERROR,
          "ledger-damaged",
          Text.sentence(e.getMessage()) + " Have the whole ledger checked.");
    }
  }

  private Policy policy(JsonNode decision) {
    long seq = decision.path("policy").asLong();
    try {
      return RecordedPolicy.read(
          StrictJson.PARSER.object(bodies.of(seq).toString()), decision.path("route").asString());
    } catch (FormatException e) {
      throw new Refusal(
          HttpStatus.INTERNAL_SERVER_ERROR,
          "ledger-damaged",
          "The policy in row "
              + seq
              + " of the ledger cannot be read. Have the whole ledger checked.");
    }
  }

  private boolean fitsChain(long seq) {
    Optional<Ledger.Row> row = ledger.row(seq);
    Optional<String> before =
        seq == 1
            ? Optional.of(LedgerEntry.GENESIS.hex())
            : ledger.row(seq - 1).map(Ledger.Row::hash);
    return row.isPresent()
        && before.isPresent()
        && LedgerEntry.link(Bytes.fromHex(before.orElseThrow()), row.orElseThrow().entry().digest())
            .hex()
            .equals(row.orElseThrow().hash());
  }
}
