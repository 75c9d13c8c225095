package org.kegver.web.internal.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.kegver.sibling.base.FormatException.require;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.Policy;
import org.kegver.Report;
import org.kegver.Verdict;
import org.kegver.Verifier;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.evidence.sibling.ledger.PluginRecord;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.pkix.Request;
import org.kegver.web.internal.enroll.Decisions;
import org.kegver.web.internal.enroll.KeyHistory;
import org.kegver.web.internal.enroll.Route;
import org.kegver.web.internal.enroll.Verifications;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.params.ParameterSets;
import org.kegver.web.internal.requester.Grant;
import org.kegver.web.internal.requester.Requesters;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ObjectNode;

/** Takes a plugin's records into the ledger, each once, and verifies their requests again. */
@Component
record Imports(
    Ledger ledger,
    ImportedCertificates issued,
    Decisions decisions,
    KeyHistory keys,
    Requesters requesters,
    ParameterSets sets,
    Verifications verifications,
    JdbcClient db) {
  private static final int MAX_ITEMS = 100;
  private static final String REQUESTER = Route.IMPORT.toString();

  /** The ledger write for one item, whose verification was done earlier, outside the lock. */
  private interface Step {
    ImportResult write(Ledger.Writer writer);
  }

  private record Checked(
      PluginRecord record, Optional<Bytes> request, Report report, Optional<String> disagreement) {}

  /** One result for each record, and then one for each certificate. */
  List<Json> run(String actor, PluginRecord.Batch batch) throws FormatException {
    List<ObjectNode> records = batch.records().orElse(List.of());
    List<Bytes> certificates = batch.certificates().orElse(List.of());
    require(
        records.size() + certificates.size() <= MAX_ITEMS,
        "it has more than " + MAX_ITEMS + " items");
    Policy policy =
        batch.policy().isPresent()
            ? batch.policy().orElseThrow().forRoute(LedgerRow.Decision.IMPORT)
            : Policy.DEFAULT;
    if (batch.parameters().isPresent()) {
      addParameters(actor, batch.parameters().orElseThrow());
    }
    Verifier verifier = verifications.verifier();
    List<Step> steps = new ArrayList<>();
    records.forEach(item -> steps.add(prepare(actor, item, verifier, policy)));
    certificates.forEach(der -> steps.add(writer -> issued.attach(writer, actor, der)));
    return ledger.write(
        writer -> {
          long before = writer.head().seq();
          List<Json> results = steps.stream().map(step -> step.write(writer).json()).toList();
          if (writer.head().seq() != before) {
            writer.append(new LedgerAction.Import(actor, before + 1));
          }
          return results;
        });
  }

  private void addParameters(String actor, String pem) throws FormatException {
    try {
      Parameters parameters = Parameters.read(pem.getBytes(UTF_8));
      ledger.run(writer -> sets.addForAudits(writer, actor, parameters));
    } catch (InputException e) {
      throw new FormatException("its parameters: " + e.getMessage());
    }
  }

  private Step prepare(String actor, ObjectNode fields, Verifier verifier, Policy given) {
    try {
      PluginRecord.Item item = PluginRecord.Item.read(fields);
      PluginRecord record = item.record();
      Optional<Bytes> request =
          item.request().flatMap(file -> Request.tryRead(file.toArray())).map(Request::encoded);
      String identity = record.identity(request);
      Optional<Long> known = find(identity);
      if (known.isPresent()) {
        return writer -> ImportResult.known(known.orElseThrow());
      }
      Policy policy = record.policy(given);
      Verifier then = record.verifier(verifier.withPolicy(policy));
      Report report =
          verifications.queued(() -> then.verify(request.orElse(Bytes.EMPTY).toArray()));
      Optional<String> disagreement = record.disagreement(request, report);
      if (report.verdict() == Verdict.UNKNOWN_PARAMETERS && disagreement.isPresent()) {
        return writer ->
            ImportResult.skipped(
                "Give its parameters, "
                    + report.parametersFingerprint().orElseThrow()
                    + ", with --params.");
      }
      Checked checked = new Checked(record, request, report, disagreement);
      return writer ->
          find(identity)
              .map(ImportResult::known)
              .orElseGet(() -> add(writer, actor, checked, policy));
    } catch (FormatException e) {
      return writer ->
          ImportResult.skipped("This is no record of the gate: " + e.getMessage() + ".");
    }
  }

  private ImportResult add(Ledger.Writer writer, String actor, Checked checked, Policy policy) {
    PluginRecord record = checked.record();
    Report report = checked.report();
    if (record.time().isAfter(writer.now().plus(Duration.ofDays(1)))) {
      return ImportResult.skipped("It is dated in the future.");
    }
    Optional<String> disagreement = checked.disagreement().or(() -> reuse(record, report));
    Optional<Bytes> receipt =
        report
            .receipt()
            .filter(earned -> record.isAllowed() && record.receipt() && disagreement.isEmpty())
            .map(earned -> Bytes.of(earned.encoded()));
    requesters.ensure(writer, REQUESTER, "Imported from a plugin", Grant.NOTHING);

    String reason =
        disagreement.map(text -> text + " The plugin said: ").orElse("") + record.reason();
    long seq =
        decisions.record(
            writer,
            new Decisions.Decided(
                Route.IMPORT,
                REQUESTER,
                checked.request(),
                report,
                record.decision(),
                reason,
                disagreement.isPresent(),
                receipt,
                policyRow(writer, policy),
                Optional.empty(),
                List.of(),
                Optional.of(new Decisions.Imported(actor, record, disagreement)),
                Optional.empty()));
    return new ImportResult(
        disagreement.isPresent() ? "flagged" : "added", Optional.of(seq), reason);
  }

  /** Flags a record whose key belongs to a requester, as an import must not change its owner. */
  private Optional<String> reuse(PluginRecord record, Report report) {
    return report
        .keyHash()
        .flatMap(keys::find)
        .filter(known -> record.isAllowed() && !known.requesterId().equals(REQUESTER))
        .map(
            known ->
                "The service has given this key to a requester of its own, in enrollment "
                    + known.firstSeq()
                    + ".");
  }

  private long policyRow(Ledger.Writer writer, Policy policy) {
    LedgerRow body = LedgerRow.PolicyVersion.ofPlugin(policy);
    String identity = Bytes.utf8(body.json().toString()).sha256().hex();
    return find(identity).orElseGet(() -> writer.append(body));
  }

  private Optional<Long> find(String identity) {
    return db.sql("select seq from imports where digest = ?")
        .param(identity)
        .query(Long.class)
        .optional();
  }
}
