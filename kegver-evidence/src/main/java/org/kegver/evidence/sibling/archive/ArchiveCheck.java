package org.kegver.evidence.sibling.archive;

import static org.kegver.sibling.base.FormatException.require;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.kegver.Parameters;
import org.kegver.Policy;
import org.kegver.Report;
import org.kegver.Verifier;
import org.kegver.evidence.internal.format.Zip;
import org.kegver.evidence.sibling.archive.Findings.Check;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.evidence.sibling.ledger.JsonObject;
import org.kegver.evidence.sibling.ledger.RecordCheck;
import org.kegver.evidence.sibling.ledger.RecordedDecision;
import org.kegver.evidence.sibling.ledger.RecordedIssuers;
import org.kegver.evidence.sibling.ledger.RowProof;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.Certificate;

/** Checks one archive offline, a named check at a time. */
public final class ArchiveCheck {
  private static final int MAX_ROWS = 16;

  /**
   * What the auditor got elsewhere than from the archive. Each list may be empty.
   *
   * @param policy the auditor's own, which the key must meet besides the recorded one
   */
  public record Pins(
      List<Bytes> ledgerKeys,
      List<Parameters> parameters,
      List<Certificate> issuers,
      Optional<Policy> policy) {}

  private final JsonObject.Parser json;
  private final Pins pins;
  private final List<Check> begun = new ArrayList<>();
  private final List<String> onTrust = new ArrayList<>();

  private ArchiveCheck(JsonObject.Parser json, Pins pins) {
    this.json = json;
    this.pins = pins;
  }

  public static Findings check(byte[] archive, Pins pins, JsonObject.Parser json) {
    ArchiveCheck run = new ArchiveCheck(json, pins);
    try {
      return run.run(archive);
    } catch (FormatException e) {
      return new Findings.Rejected(
          run.begun.get(run.begun.size() - 1),
          "The archive cannot be relied on: "
              + e.getMessage()
              + ". Ask the CA for a new one, and check the files that you gave.");
    }
  }

  private Findings run(byte[] archive) throws FormatException {
    begun.add(Check.ARCHIVE);
    Map<String, String> files = Zip.read(archive);
    EvidenceArchive dossier = readProof(files.getOrDefault(EvidenceArchive.PROOF, ""));
    List<Checkpoint> checkpoints =
        dossier.proofs().stream().map(RowProof::checkpoint).distinct().toList();
    checkLedgerKey(checkpoints);
    checkFiles(dossier, files);
    checkParameters(dossier.origin());
    Verifier verifier = checkTranscripts(dossier);
    Optional<Certificate> certificate = checkCertificate(dossier);
    verifier = withIssuers(verifier, dossier);
    Report report = report(verifier, dossier.origin().requestFile(), certificate);
    if (report.isOk() && pins.policy().isPresent()) {
      report =
          report(
              verifier.withPolicy(pins.policy().orElseThrow()),
              dossier.origin().requestFile(),
              certificate);
    }
    if (dossier.decision().route().equals(RecordedDecision.IMPORT)) {
      onTrust.add(
          "The time, the decision and the policy. They were imported from a plugin's records, which no chain protected before that.");
    }
    Map<String, Integer> sizes = new LinkedHashMap<>();
    files.forEach((name, text) -> sizes.put(name, Bytes.utf8(text).length()));
    return new Findings.Intact(
        dossier.decision(),
        report,
        certificate,
        checkpoints,
        List.copyOf(begun),
        warnings(dossier, report),
        List.copyOf(onTrust),
        sizes);
  }

  private EvidenceArchive readProof(String text) throws FormatException {
    List<String> lines = text.lines().filter(line -> !line.isBlank()).limit(MAX_ROWS + 2L).toList();
    require(
        !lines.isEmpty(),
        "it has no " + EvidenceArchive.PROOF + ", and so is no evidence archive of KEGVER's");
    require(lines.size() <= MAX_ROWS + 1, "its proof has more than " + MAX_ROWS + " rows");
    JsonObject header = json.object(lines.get(0));
    require(
        header.text("format").equals(EvidenceArchive.FORMAT),
        "it is no evidence archive of KEGVER's");
    require(
        header.number("version") == 1,
        "its version is " + header.number("version") + ", and this release knows only 1");
    long enrollment = header.only("format", "version", "enrollment").number("enrollment");
    begun.add(Check.LEDGER_PROOF);
    List<RowProof> proofs = new ArrayList<>();
    for (String line : lines.subList(1, lines.size())) {
      RowProof proof = RowProof.read(json.object(line));
      proof.check();
      proofs.add(proof);
    }
    EvidenceArchive dossier = new EvidenceArchive(enrollment, proofs, json);
    dossier.policy(dossier.decision());
    dossier.policy(dossier.origin());
    return dossier;
  }

  private void checkLedgerKey(List<Checkpoint> checkpoints) throws FormatException {
    List<Bytes> keys = checkpoints.stream().map(Checkpoint::key).distinct().toList();
    if (pins.ledgerKeys().isEmpty()) {
      onTrust.add(
          "The ledger key "
              + keys.stream().map(Bytes::hex).collect(Collectors.joining(" and "))
              + ", and with it the time, the policy and the decision: anyone can sign a ledger of their own. Pin it with --ledger-key.");
    } else {
      begun.add(Check.LEDGER_KEY);
      require(
          pins.ledgerKeys().containsAll(keys),
          "a checkpoint is signed by another key than the ledger key that was given");
    }
  }

  private void checkFiles(EvidenceArchive dossier, Map<String, String> files)
      throws FormatException {
    begun.add(Check.FILES);
    Map<String, String> copies = dossier.copies();
    for (String name : files.keySet()) {
      require(
          name.equals(EvidenceArchive.PROOF) || copies.containsKey(name),
          "no ledger row accounts for " + name);
    }
    for (Map.Entry<String, String> copy : copies.entrySet()) {
      String name = copy.getKey();
      require(files.containsKey(name), name + " is missing");
      require(
          isSame(name, files.getOrDefault(name, ""), copy.getValue()),
          name + " is not what the ledger says");
    }
  }

  /** Which characters JSON escapes can vary with Java's version, so JSON is compared by value. */
  private boolean isSame(String name, String found, String expected) {
    try {
      return name.endsWith(".json")
          ? Objects.equals(json.parse(found), json.parse(expected))
          : found.replace("\r\n", "\n").equals(expected);
    } catch (FormatException notJson) {
      return false;
    }
  }

  private void checkParameters(RecordedDecision origin) throws FormatException {
    if (origin.parameters().isEmpty()) {
      return;
    }
    String fingerprint = origin.parameters().orElseThrow();
    if (pins.parameters().isEmpty()) {
      onTrust.add(
          "The parameters "
              + Text.printable(fingerprint)
              + ": whoever made them can forge tickets and RSA transcripts for them. Pin them with --params.");
    } else {
      begun.add(Check.PARAMETERS);
      require(
          pins.parameters().stream().anyMatch(set -> set.fingerprint().equals(fingerprint)),
          "its parameters, " + Text.quote(fingerprint) + ", are not among those that were given");
    }
  }

  /** Returns the verifier of the request that holds the transcript. */
  private Verifier checkTranscripts(EvidenceArchive dossier) throws FormatException {
    begun.add(Check.TRANSCRIPT);
    RecordedDecision decision = dossier.decision();
    Verifier verifier = decision.verifier(dossier.parameters(), dossier.policy(decision));
    Report report = decision.confirm(verifier);
    if (!decision.isRenewal()) {
      return verifier;
    }
    RecordedDecision first = dossier.origin();
    Verifier firstVerifier = first.verifier(dossier.parameters(), dossier.policy(first));
    Report firstReport = first.confirm(firstVerifier);
    require(
        !first.isRenewal()
            && first.receipt().equals(decision.receipt())
            && firstReport.keyHash().equals(report.keyHash()),
        "the first request is for another key, or earned another Receipt");
    return firstVerifier;
  }

  private Optional<Certificate> checkCertificate(EvidenceArchive dossier) throws FormatException {
    if (dossier.certificate().isEmpty()) {
      return Optional.empty();
    }
    begun.add(Check.CERTIFICATE);
    RecordedDecision decision = dossier.decision();
    Certificate certificate =
        Certificate.decode(
            dossier.certificate().orElseThrow().base64("certificate").orElse(Bytes.EMPTY));
    Optional<Bytes> receipt = certificate.extensions().receipt();
    require(decision.isAllowed(), "it holds a certificate for an enrollment that was refused");
    require(
        RecordCheck.keyHash(decision, dossier.body(decision))
            .equals(Optional.of(certificate.key().hash())),
        "the certificate holds another key");
    require(
        receipt.isEmpty() || receipt.equals(decision.receipt()),
        "the certificate has another Receipt than the recorded one");
    if (pins.issuers().isEmpty()) {
      onTrust.add("That the certificate is the CA's. Pin its issuer with --ca-cert.");
    } else {
      begun.add(Check.ISSUER);
      require(
          certificate.isIssuedByOneOf(pins.issuers()),
          "the certificate is not signed by the CA whose certificate was given");
    }
    return Optional.of(certificate);
  }

  /** Without a pin, the chain in the certificate's row serves, and is listed as taken on trust. */
  private Verifier withIssuers(Verifier verifier, EvidenceArchive dossier) throws FormatException {
    List<Bytes> issuers = pins.issuers().stream().map(Certificate::encoded).toList();
    if (issuers.isEmpty() && dossier.certificate().isPresent()) {
      issuers = dossier.certificate().orElseThrow().base64List("chain");
    }
    return RecordedIssuers.verifier(verifier, issuers);
  }

  private static Report report(
      Verifier verifier, byte[] request, Optional<Certificate> certificate) {
    return certificate.isEmpty()
        ? verifier.verify(request)
        : verifier.audit(request, certificate.orElseThrow().encoded().toArray());
  }

  private static List<String> warnings(EvidenceArchive dossier, Report report)
      throws FormatException {
    List<String> warnings = new ArrayList<>();
    JsonObject decision = dossier.body(dossier.decision());
    if (decision.has("disagreement")) {
      warnings.add("The import was flagged. " + decision.text("disagreement"));
    }
    for (JsonObject action : dossier.bodies("action")) {
      String name = action.text("action");
      if (name.equals("mark-compromised")
          && action.optionalText("keyHash").equals(report.keyHash())) {
        warnings.add("An administrator has marked this key as compromised.");
      } else if (name.equals("distrust-parameters")
          && action.optionalText("fingerprint").equals(report.parametersFingerprint())) {
        warnings.add(
            "An administrator has distrusted the parameters from " + action.text("from") + ".");
      }
    }
    return List.copyOf(warnings);
  }
}
