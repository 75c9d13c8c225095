package org.kegver.evidence.sibling.archive;

import static org.kegver.sibling.base.FormatException.require;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.kegver.Parameters;
import org.kegver.evidence.internal.format.StrictJson;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.evidence.sibling.ledger.LedgerRow.Decision;
import org.kegver.evidence.sibling.ledger.LedgerRow.Issued;
import org.kegver.evidence.sibling.ledger.LedgerRow.ParameterSet;
import org.kegver.evidence.sibling.ledger.LedgerRow.PolicyVersion;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.format.FileKind;

/**
 * The ledger's rows about one enrollment. Every other file of an archive follows from them, so the
 * code that writes those files also checks them.
 */
final class ArchiveContents {
  static final String PROOF = "proof.jsonl";
  static final String FORMAT = "kegver-evidence";

  /** This text is part of version 1, so an archive with other words is rejected. */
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

  final Decision decision;

  /** The decision that holds the key's transcript, which for a renewal is the first one. */
  final Decision origin;

  private final long enrollment;
  private final Map<Long, LedgerEntry> rows = new LinkedHashMap<>();

  /** Fails unless each row leads to its checkpoint. */
  ArchiveContents(long enrollment, List<LedgerEntry.Proof> proofs) throws FormatException {
    for (LedgerEntry.Proof proof : proofs) {
      proof.check();
      LedgerEntry entry = proof.entry();
      StrictJson.object(entry.body());
      require(rows.put(entry.seq(), entry) == null, "row " + entry.seq() + " is there twice");
    }
    this.enrollment = enrollment;
    this.decision = row(enrollment).readAs(Decision.class);
    this.origin =
        decision.isRenewal()
            ? row(decision.first().orElseThrow()).readAs(Decision.class)
            : decision;
    policy(decision);
    policy(origin);
  }

  PolicyVersion policy(Decision of) throws FormatException {
    return row(of.policy()).readAs(PolicyVersion.class);
  }

  List<Parameters> parameters() throws FormatException {
    List<Parameters> sets = new ArrayList<>();
    for (ParameterSet set : all(ParameterSet.class)) {
      sets.add(set.parameters());
    }
    return sets;
  }

  Optional<Issued> issued() throws FormatException {
    List<Issued> all = all(Issued.class);
    require(all.size() <= 1, "it holds several certificates");
    require(
        all.isEmpty() || all.get(0).enrollment() == enrollment,
        "its certificate is that of another enrollment");
    return all.stream().findFirst();
  }

  <T extends LedgerRow> List<T> all(Class<T> type) throws FormatException {
    List<T> found = new ArrayList<>();
    for (LedgerEntry entry : rows.values()) {
      entry.read(type).ifPresent(found::add);
    }
    return found;
  }

  /** Derives every file but the proof. JSON comes from the stored text, so no field is lost. */
  Map<String, String> copies() throws FormatException {
    Map<String, String> files = new LinkedHashMap<>();
    files.put("README.txt", README.formatted(enrollment));
    Json report = StrictJson.write(StrictJson.object(row(enrollment).body()).without("request"));
    files.put("report.json", new Json().put("enrollment", enrollment).putAll(report) + "\n");
    addRequest(files, "", decision);
    if (decision.isRenewal()) {
      addRequest(files, "first-", origin);
    }
    for (Parameters set : parameters()) {
      if (origin.parameters().equals(Optional.of(set.fingerprint()))) {
        files.put("params.pem", set.pem());
      }
    }
    for (Issued issued : issued().stream().toList()) {
      files.put("certificate.pem", FileKind.CERTIFICATE.pem(issued.certificate()));
      issued
          .chain()
          .forEach(ca -> files.merge("chain.pem", FileKind.CERTIFICATE.pem(ca), String::concat));
    }
    return files;
  }

  private void addRequest(Map<String, String> files, String prefix, Decision of)
      throws FormatException {
    of.request().ifPresent(der -> files.put(prefix + "request.pem", FileKind.REQUEST.pem(der)));
    files.put(prefix + "policy.json", row(of.policy()).body() + "\n");
  }

  private LedgerEntry row(long seq) throws FormatException {
    return Optional.ofNullable(rows.get(seq))
        .orElseThrow(() -> new FormatException("row " + seq + " is not in the proof"));
  }
}
