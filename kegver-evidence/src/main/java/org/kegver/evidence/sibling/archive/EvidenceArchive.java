package org.kegver.evidence.sibling.archive;

import static org.kegver.sibling.base.FormatException.require;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.kegver.Parameters;
import org.kegver.evidence.internal.format.Zip;
import org.kegver.evidence.sibling.ledger.JsonObject;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.evidence.sibling.ledger.RecordCheck;
import org.kegver.evidence.sibling.ledger.RecordedDecision;
import org.kegver.evidence.sibling.ledger.RecordedPolicy;
import org.kegver.evidence.sibling.ledger.RowProof;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.format.FileKind;

/**
 * The ledger's rows about one enrollment. Every other file of the archive follows from them, so the
 * code that writes those files also checks them.
 */
public final class EvidenceArchive {
  static final String PROOF = "proof.jsonl";
  static final String FORMAT = "kegver-evidence";

  /** Part of version 1: an archive with other words here is taken for a forgery. */
  private static final String README =
      """
      KEGVER evidence for enrollment %s

      Keep this archive confidential: a request holds the seed of its key.
      Believe nothing in it before you have checked it, which needs no network:

          kegver verify --ledger-key ledger.pem --params params.pem --ca-cert ca.pem THIS.zip

      Get those three files from the CA, and not from here. Each is optional, and
      the answer says what was taken on trust without it.

      report.json        the decision, and what the verifier found at the time
      request.pem        the request, if one could be read
      policy.json        the policy then in force
      first-request.pem  for a renewal, the request that holds the key's transcript
      first-policy.json  for a renewal, the policy in force for that request
      params.pem         the CA's parameters, if a transcript names known ones
      certificate.pem    the certificate, if the service has seen one
      chain.pem          its CAs' certificates, if the issuer gave them
      proof.jsonl        the ledger's rows, and the hashes that lead from each
                         to a signed checkpoint; the other files are copies
      """;

  private record Row(String kind, JsonObject body) {}

  private final long enrollment;
  private final List<RowProof> proofs;
  private final Map<Long, Row> rows = new LinkedHashMap<>();

  public EvidenceArchive(long enrollment, List<RowProof> proofs, JsonObject.Parser json)
      throws FormatException {
    this.enrollment = enrollment;
    this.proofs = List.copyOf(proofs);
    for (RowProof proof : proofs) {
      LedgerEntry entry = proof.entry();
      require(
          rows.put(entry.seq(), new Row(entry.kind(), json.object(entry.body()))) == null,
          "row " + entry.seq() + " is there twice");
    }
  }

  /** The archive. */
  public byte[] zip(Instant now) throws FormatException {
    StringBuilder proof = new StringBuilder();
    proof
        .append(new Json().put("format", FORMAT).put("version", 1).put("enrollment", enrollment))
        .append('\n');
    proofs.forEach(row -> proof.append(row.json()).append('\n'));
    Map<String, String> files = copies();
    files.put(PROOF, proof.toString());
    return Zip.write(files, now);
  }

  public long enrollment() {
    return enrollment;
  }

  public List<RowProof> proofs() {
    return proofs;
  }

  public RecordedDecision decision() throws FormatException {
    return decision(enrollment);
  }

  /**
   * The decision that holds the key's transcript: the first one for a renewal, or else this one.
   */
  RecordedDecision origin() throws FormatException {
    RecordedDecision decision = decision();
    return decision.isRenewal() ? decision(decision.first().orElseThrow()) : decision;
  }

  JsonObject body(RecordedDecision decision) throws FormatException {
    return body(decision.seq(), RecordedDecision.KIND);
  }

  JsonObject policy(RecordedDecision decision) throws FormatException {
    return body(decision.policy(), RecordedPolicy.KIND);
  }

  List<Parameters> parameters() throws FormatException {
    List<Parameters> sets = new ArrayList<>();
    for (JsonObject body : bodies("parameters")) {
      sets.add(RecordCheck.parameters(body));
    }
    return sets;
  }

  /** The body of the certificate's row. */
  Optional<JsonObject> certificate() throws FormatException {
    List<JsonObject> all = bodies("certificate");
    require(all.size() <= 1, "it holds several certificates");
    require(
        all.isEmpty() || all.get(0).number("enrollment") == enrollment,
        "its certificate is that of another enrollment");
    return all.stream().findFirst();
  }

  List<JsonObject> bodies(String kind) {
    return rows.values().stream().filter(row -> row.kind().equals(kind)).map(Row::body).toList();
  }

  /** Every file but the proof. */
  Map<String, String> copies() throws FormatException {
    RecordedDecision decision = decision();
    Map<String, String> files = new LinkedHashMap<>();
    files.put("README.txt", README.formatted(enrollment));
    files.put(
        "report.json",
        new Json().put("enrollment", enrollment).putAll(body(decision).without("request")) + "\n");
    addRequest(files, "", decision);
    if (decision.isRenewal()) {
      addRequest(files, "first-", origin());
    }
    for (Parameters set : parameters()) {
      if (origin().parameters().equals(Optional.of(set.fingerprint()))) {
        files.put("params.pem", set.pem());
      }
    }
    if (certificate().isPresent()) {
      JsonObject issued = certificate().orElseThrow();
      issued
          .base64("certificate")
          .ifPresent(der -> files.put("certificate.pem", FileKind.CERTIFICATE.pem(der)));
      for (Bytes der : issued.base64List("chain")) {
        files.merge("chain.pem", FileKind.CERTIFICATE.pem(der), String::concat);
      }
    }
    return files;
  }

  private void addRequest(Map<String, String> files, String prefix, RecordedDecision decision)
      throws FormatException {
    decision
        .request()
        .ifPresent(der -> files.put(prefix + "request.pem", FileKind.REQUEST.pem(der)));
    files.put(prefix + "policy.json", policy(decision).without() + "\n");
  }

  private RecordedDecision decision(long seq) throws FormatException {
    return RecordedDecision.read(seq, body(seq, RecordedDecision.KIND));
  }

  private JsonObject body(long seq, String kind) throws FormatException {
    Row row = rows.get(seq);
    if (row == null || !row.kind().equals(kind)) {
      throw new FormatException("the " + kind + " of row " + seq + " is not in the proof");
    }
    return row.body();
  }
}
