package org.kegver.web.internal.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.kegver.internal.format.FormatException.require;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.Policy;
import org.kegver.Report;
import org.kegver.Verdict;
import org.kegver.Verifier;
import org.kegver.ca.internal.Enrollment;
import org.kegver.ca.internal.evidence.PluginRecord;
import org.kegver.ca.internal.ledger.JsonObject;
import org.kegver.ca.internal.ledger.RecordedDecision;
import org.kegver.ca.internal.ledger.RecordedPolicy;
import org.kegver.internal.Bytes;
import org.kegver.internal.Json;
import org.kegver.internal.Text;
import org.kegver.internal.format.FormatException;
import org.kegver.internal.pkix.Certificate;
import org.kegver.internal.pkix.Request;
import org.kegver.web.internal.enroll.Decisions;
import org.kegver.web.internal.enroll.EnrollmentRow;
import org.kegver.web.internal.enroll.KeyHistory;
import org.kegver.web.internal.enroll.Route;
import org.kegver.web.internal.enroll.State;
import org.kegver.web.internal.enroll.Verifications;
import org.kegver.web.internal.ledger.Bodies;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.params.ParameterSets;
import org.kegver.web.internal.requester.Grant;
import org.kegver.web.internal.requester.Requesters;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Takes a plugin's records into the ledger, each once, and verifies their requests again. */
@Component
final class Imports {
  private static final int MAX_ITEMS = 100;
  private static final String REQUESTER = Route.IMPORT.toString();

  /** How far a CA's notBefore may be from its decision, where no Receipt ties the two together. */
  private static final Duration BACKDATING = Duration.ofDays(2);

  /** What became of one record or certificate. */
  private record Result(String outcome, Optional<Long> enrollment, String reason) {
    static Result known(long seq) {
      return new Result("known", Optional.of(seq), "It is in the ledger already.");
    }

    static Result skipped(String reason) {
      return new Result("skipped", Optional.empty(), reason);
    }

    Json json() {
      return new Json().put("outcome", outcome).put("enrollment", enrollment).put("reason", reason);
    }
  }

  /**
   * The part of an item's import that is left once it has been verified, outside the ledger's lock.
   */
  private interface Step {
    Result write(Ledger.Writer writer);
  }

  private record Checked(
      PluginRecord record,
      String identity,
      Optional<Bytes> request,
      Report report,
      Optional<String> disagreement,
      boolean receipt,
      Optional<String> keyHash,
      Json json) {}

  private final Ledger ledger;
  private final Bodies bodies;
  private final Decisions decisions;
  private final KeyHistory keys;
  private final Requesters requesters;
  private final ParameterSets sets;
  private final Verifications verifications;
  private final JdbcClient db;

  Imports(
      Ledger ledger,
      Bodies bodies,
      Decisions decisions,
      KeyHistory keys,
      Requesters requesters,
      ParameterSets sets,
      Verifications verifications,
      JdbcClient db) {
    this.ledger = ledger;
    this.bodies = bodies;
    this.decisions = decisions;
    this.keys = keys;
    this.requesters = requesters;
    this.sets = sets;
    this.verifications = verifications;
    this.db = db;
  }

  /** One result for each record, and then one for each certificate. */
  List<Json> run(String actor, JsonObject batch) throws FormatException {
    batch.only("parameters", "policy", "records", "certificates");
    List<JsonObject> records = batch.has("records") ? batch.objects("records") : List.of();
    List<Bytes> certificates =
        batch.has("certificates") ? batch.base64List("certificates") : List.of();
    require(
        records.size() + certificates.size() <= MAX_ITEMS,
        "it has more than " + MAX_ITEMS + " items");
    Policy policy =
        batch.has("policy")
            ? RecordedPolicy.read(batch.object("policy"), RecordedDecision.IMPORT)
            : Policy.DEFAULT;
    if (batch.has("parameters")) {
      addParameters(actor, batch.text("parameters"));
    }
    Verifier verifier = verifications.verifier().withPolicy(policy);
    List<Step> steps = new ArrayList<>();
    records.forEach(item -> steps.add(prepare(actor, item, verifier, policy)));
    certificates.forEach(der -> steps.add(writer -> attach(writer, der)));
    return ledger.write(
        writer -> {
          long before = writer.head().seq();
          List<Json> results = steps.stream().map(step -> step.write(writer).json()).toList();
          if (writer.head().seq() != before) {
            writer.action(actor, "import", new Json().put("firstRow", before + 1));
          }
          return results;
        });
  }

  private void addParameters(String actor, String pem) throws FormatException {
    try {
      Parameters parameters = Parameters.read(pem.getBytes(UTF_8));
      ledger.run(writer -> sets.add(writer, actor, parameters, Optional.empty()));
    } catch (InputException e) {
      throw new FormatException("its parameters: " + e.getMessage());
    }
  }

  private Step prepare(String actor, JsonObject item, Verifier verifier, Policy policy) {
    try {
      PluginRecord record = PluginRecord.read(item.only("record", "request").object("record"));
      Optional<Bytes> request =
          item.base64("request")
              .flatMap(file -> Enrollment.of(file.toArray()).request())
              .map(Request::encoded);
      // A record that came without its request, or with another, may come again with its own.
      String identity =
          Bytes.concat(List.of(record.identity(), request.orElse(Bytes.EMPTY))).sha256().hex();
      Optional<Long> known = find(identity);
      if (known.isPresent()) {
        return writer -> Result.known(known.orElseThrow());
      }
      Report report =
          verifications.queued(
              () -> verifier.at(record.time()).verify(request.orElse(Bytes.EMPTY).toArray()));
      Optional<String> disagreement = record.disagreement(request, report);
      if (report.verdict() == Verdict.UNKNOWN_PARAMETERS && disagreement.isPresent()) {
        return writer ->
            Result.skipped(
                "Give its parameters, "
                    + report.parametersFingerprint().orElseThrow()
                    + ", with --params.");
      }
      Checked checked =
          new Checked(
              record,
              identity,
              request,
              report,
              disagreement,
              record.fields().flag("receipt"),
              record.fields().optionalText("keyHash"),
              record.json());
      return writer ->
          find(identity).map(Result::known).orElseGet(() -> add(writer, actor, checked, policy));
    } catch (FormatException e) {
      return writer -> Result.skipped("This is no record of a plugin: " + e.getMessage() + ".");
    }
  }

  private Result add(Ledger.Writer writer, String actor, Checked checked, Policy policy) {
    PluginRecord record = checked.record();
    Report report = checked.report();
    if (record.time().isAfter(writer.now().plus(Duration.ofDays(1)))) {
      return Result.skipped("It is dated in the future.");
    }
    Optional<String> disagreement = checked.disagreement().or(() -> reuse(record, report));
    Optional<Bytes> receipt =
        report
            .receipt()
            .filter(earned -> record.isAllowed() && checked.receipt() && disagreement.isEmpty())
            .map(earned -> Bytes.of(earned.encoded()));
    requesters.ensure(writer, REQUESTER, "Imported from a plugin", new Grant("", List.of()));
    Json details =
        new Json()
            .put("policy", policyRow(writer, policy))
            .put("findings", List.of())
            .put("actor", actor)
            .put("disagreement", disagreement)
            .put("imported", checked.json());
    String reason =
        disagreement.map(text -> text + " The plugin said: ").orElse("") + record.reason();
    long seq =
        decisions.record(
            writer,
            new Decisions.Decided(
                record.time(),
                Route.IMPORT,
                REQUESTER,
                false,
                checked.request(),
                report,
                record.decision(),
                reason,
                disagreement.isPresent(),
                receipt,
                record.isAllowed() ? State.HANDED_OVER : State.REFUSED,
                details));
    if (checked.request().isEmpty()) {
      checked
          .keyHash()
          .ifPresent(
              hash ->
                  db.sql("update enrollments set key_hash = ? where seq = ?")
                      .params(hash, seq)
                      .update());
    }
    remember(checked.identity(), seq);
    return new Result(disagreement.isPresent() ? "flagged" : "added", Optional.of(seq), reason);
  }

  /** An import must not change whose key a key is. */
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
    Json body = RecordedPolicy.ofPlugin(policy);
    String identity = Bytes.utf8(body.toString()).sha256().hex();
    return find(identity)
        .orElseGet(() -> remember(identity, writer.append(RecordedPolicy.KIND, body)));
  }

  private Result attach(Ledger.Writer writer, Bytes der) {
    Certificate certificate;
    Optional<Bytes> receipt;
    try {
      certificate = Certificate.decode(der);
      receipt = certificate.extensions().receipt();
    } catch (FormatException e) {
      return Result.skipped(Text.sentence(e.getMessage()));
    }
    Optional<EnrollmentRow> known = decisions.withCertificate(der.sha256().hex());
    if (known.isPresent()) {
      return Result.known(known.orElseThrow().seq());
    }
    Optional<EnrollmentRow> match =
        db
            .sql(
                "select * from enrollments where key_hash = ? and route = ? and state = ? order by seq")
            .params(
                certificate.key().hash().hex(),
                Route.IMPORT.toString(),
                State.HANDED_OVER.toString())
            .query(EnrollmentRow::read)
            .list()
            .stream()
            .filter(
                row ->
                    receipt
                        .map(named -> hasReceipt(row, named))
                        .orElse(distance(row, certificate).compareTo(BACKDATING) <= 0))
            .min(Comparator.comparing(row -> distance(row, certificate)));
    if (match.isEmpty()) {
      return new Result(
          "unmatched",
          Optional.empty(),
          "No imported record allows the certificate with the serial "
              + certificate.serialHex()
              + (receipt.isPresent() ? " and its Receipt." : "."));
    }
    decisions.recordCertificate(
        writer, match.orElseThrow().seq(), RecordedDecision.IMPORT, certificate, List.of());
    return new Result("added", match.map(EnrollmentRow::seq), "");
  }

  private boolean hasReceipt(EnrollmentRow row, Bytes receipt) {
    return row.origin().isPresent()
        && Bodies.der(bodies.of(row.seq()).path("receipt")).equals(receipt);
  }

  private static Duration distance(EnrollmentRow row, Certificate certificate) {
    return Duration.between(row.decidedAt(), certificate.notBefore()).abs();
  }

  private Optional<Long> find(String identity) {
    return db.sql("select seq from imports where digest = ?")
        .param(identity)
        .query(Long.class)
        .optional();
  }

  private long remember(String identity, long seq) {
    db.sql("insert into imports (digest, seq) values (?, ?)").params(identity, seq).update();
    return seq;
  }
}
