package org.kegver.evidence.sibling.archive;

import static org.kegver.sibling.base.FormatException.require;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.kegver.Parameters;
import org.kegver.Report;
import org.kegver.Verdict;
import org.kegver.Verifier;
import org.kegver.evidence.internal.format.StrictJson;
import org.kegver.evidence.internal.format.Zip;
import org.kegver.evidence.sibling.archive.EvidenceArchive.Findings;
import org.kegver.evidence.sibling.archive.EvidenceArchive.Findings.Check;
import org.kegver.evidence.sibling.archive.EvidenceArchive.Pins;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.evidence.sibling.ledger.LedgerAction.DistrustParameters;
import org.kegver.evidence.sibling.ledger.LedgerAction.MarkCompromised;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.evidence.sibling.ledger.LedgerRow.Decision;
import org.kegver.evidence.sibling.ledger.LedgerRow.Issued;
import org.kegver.evidence.sibling.ledger.LedgerRow.ParameterSet;
import org.kegver.evidence.sibling.ledger.OutsideAllowance;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.protocol.WitnessPins;
import org.kegver.sibling.setup.Witnesses;

/** Checks one evidence archive offline, and reports the first check that fails. */
final class ArchiveCheck {
  private static final int MAX_ROWS = 16;

  @JsonIgnoreProperties(ignoreUnknown = true)
  private record FormatLine(String format, long version) {}

  private record HeaderLine(String format, long version, long enrollment) {}

  private final Pins pins;
  private final List<Check> begun = new ArrayList<>();
  private final List<String> onTrust = new ArrayList<>();

  ArchiveCheck(Pins pins) {
    this.pins = pins;
  }

  Findings check(byte[] archive) {
    try {
      return run(archive);
    } catch (FormatException e) {
      return new Findings.Rejected(
          begun.get(begun.size() - 1),
          "The archive cannot be relied on: "
              + e.getMessage()
              + ". Ask the CA for a new one, and check the files that you gave.");
    }
  }

  private Findings run(byte[] archive) throws FormatException {
    begun.add(Check.ARCHIVE);
    Map<String, String> files = Zip.read(archive);
    List<String> lines =
        files
            .getOrDefault(ArchiveContents.PROOF, "")
            .lines()
            .filter(line -> !line.isBlank())
            .limit(MAX_ROWS + 2L)
            .toList();
    long enrollment = readHeader(lines);
    begun.add(Check.LEDGER_PROOF);
    List<LedgerEntry.Proof> proofs = new ArrayList<>();
    for (String line : lines.subList(1, lines.size())) {
      proofs.add(LedgerEntry.Proof.read(line));
    }
    ArchiveContents contents = new ArchiveContents(enrollment, proofs);
    List<Checkpoint> checkpoints =
        proofs.stream().map(LedgerEntry.Proof::checkpoint).distinct().toList();
    checkLedgerKey(checkpoints);
    checkFiles(contents, files);
    checkParameters(contents.origin);
    Verifier verifier = checkTranscripts(contents);
    Optional<Certificate> certificate = checkCertificate(contents);
    verifier = WitnessPins.attach(verifier, witnesses(contents));
    Report report = report(verifier, contents);
    boolean onlyWitnessLacks = report.verdict() == Verdict.NOT_WITNESSED;
    if ((report.isOk() || onlyWitnessLacks) && pins.policy().isPresent()) {
      report = report(verifier.withPolicy(pins.policy().orElseThrow()), contents);
    }
    if (contents.decision.route().equals(Decision.IMPORT)) {
      onTrust.add(
          "The time, the decision and the policy. They were imported from the gate's records, which no chain protected before that.");
    }
    Map<String, Integer> sizes = new LinkedHashMap<>();
    files.forEach((name, text) -> sizes.put(name, Bytes.utf8(text).length()));
    return new Findings.Intact(
        enrollment,
        contents.decision,
        report,
        certificate,
        checkpoints,
        List.copyOf(begun),
        warnings(contents, report),
        List.copyOf(onTrust),
        sizes);
  }

  /** Returns the enrollment's number. */
  private static long readHeader(List<String> lines) throws FormatException {
    require(
        !lines.isEmpty(),
        "it has no " + ArchiveContents.PROOF + ", and so is no evidence archive of KEGVER's");
    require(lines.size() <= MAX_ROWS + 1, "its proof has more than " + MAX_ROWS + " rows");
    FormatLine header = StrictJson.read(lines.get(0), FormatLine.class);
    require(header.format.equals(ArchiveContents.FORMAT), "it is no evidence archive of KEGVER's");
    require(
        header.version == 1,
        "its version is " + header.version + ", and this release knows only 1");
    return StrictJson.read(lines.get(0), HeaderLine.class).enrollment;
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

  private void checkFiles(ArchiveContents contents, Map<String, String> files)
      throws FormatException {
    begun.add(Check.FILES);
    Map<String, String> copies = contents.copies();
    for (String name : files.keySet()) {
      require(
          name.equals(ArchiveContents.PROOF) || copies.containsKey(name),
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
  private static boolean isSame(String name, String found, String expected) {
    try {
      return name.endsWith(".json")
          ? StrictJson.object(found).equals(StrictJson.object(expected))
          : found.replace("\r\n", "\n").equals(expected);
    } catch (FormatException notJson) {
      return false;
    }
  }

  private void checkParameters(Decision origin) throws FormatException {
    if (origin.parameters().isEmpty()) {
      return;
    }
    String fingerprint = origin.parameters().orElseThrow();
    if (pins.parameters().isEmpty()) {
      onTrust.add(
          "The parameters "
              + Text.printable(fingerprint)
              + (pins.witnesses().arePinned()
                  ? ": a witness does not show whose they are, and whoever has their ticket key can forge tickets."
                  : ": whoever made them can forge tickets and RSA transcripts for them.")
              + " Pin them with --params.");
    } else {
      begun.add(Check.PARAMETERS);
      require(
          pins.parameters().stream().anyMatch(set -> set.fingerprint().equals(fingerprint)),
          "its parameters, " + Text.quote(fingerprint) + ", are not among those that were given");
    }
  }

  /** Returns the verifier of the request that holds the transcript. */
  private Verifier checkTranscripts(ArchiveContents contents) throws FormatException {
    begun.add(Check.TRANSCRIPT);
    Decision.Replay own = confirm(contents, contents.decision);
    if (!contents.decision.isRenewal()) {
      return own.verifier();
    }
    Decision.Replay first = confirm(contents, contents.origin);
    require(
        !contents.origin.isRenewal()
            && contents.origin.receipt().equals(contents.decision.receipt())
            && first.report().keyHash().equals(own.report().keyHash()),
        "the first request is for another key, or earned another Receipt");
    return first.verifier();
  }

  private Decision.Replay confirm(ArchiveContents contents, Decision decision)
      throws FormatException {
    // A pinned instance of the same set may have a trapdoor, which contradicts any witness.
    List<Parameters> sets =
        contents.parameters().stream()
            .map(set -> pins.parameters().stream().filter(set::equals).findFirst().orElse(set))
            .toList();
    Decision.Replay replay = decision.verifyAgain(sets, contents.policy(decision));
    require(replay.contradiction().isEmpty(), replay.contradiction().orElse(""));
    return replay;
  }

  private Optional<Certificate> checkCertificate(ArchiveContents contents) throws FormatException {
    if (contents.issued().isEmpty()) {
      return Optional.empty();
    }
    begun.add(Check.CERTIFICATE);
    Decision decision = contents.decision;
    Certificate certificate = Certificate.decode(contents.issued().orElseThrow().certificate());
    Optional<Bytes> receipt = certificate.extensions().receipt();
    require(decision.isAllowed(), "it holds a certificate for an enrollment that was refused");
    require(
        decision.keyHash().equals(Optional.of(certificate.key().hash())),
        "the certificate holds another key");
    require(
        receipt.isEmpty() || receipt.equals(decision.receipt()),
        "the certificate has another Receipt than the recorded one");
    if (contents.issued().orElseThrow().wasHandedBack()) {
      new OutsideAllowance(decision, contents.policy(decision), Optional.empty())
          .check(certificate);
      onTrust.add(
          "That its CA knew of the verification. The certificate was handed back, and is accepted by its key, names and dates"
              + (receipt.isEmpty() ? ", with no Receipt." : "."));
    }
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

  private Witnesses witnesses(ArchiveContents contents) throws FormatException {
    Witnesses witnesses = pins.witnesses();
    if (witnesses.arePinned()) {
      begun.add(Check.STATEMENTS);
      for (ParameterSet row : contents.all(ParameterSet.class)) {
        witnesses = witnesses.with(row.checkedStatements());
      }
    }
    return witnesses;
  }

  /** If no issuer is pinned, this uses the recorded chain, which is listed as taken on trust. */
  private Report report(Verifier verifier, ArchiveContents contents) throws FormatException {
    byte[] request = contents.origin.requestFile();
    if (contents.issued().isEmpty()) {
      return verifier.verify(request);
    }
    Issued issued = contents.issued().orElseThrow();
    List<Bytes> pinned = pins.issuers().stream().map(Certificate::encoded).toList();
    return issued.audit(verifier, request, pinned.isEmpty() ? issued.chain() : pinned);
  }

  private static List<String> warnings(ArchiveContents contents, Report report)
      throws FormatException {
    List<String> warnings = new ArrayList<>();
    contents
        .decision
        .disagreement()
        .ifPresent(text -> warnings.add("The import was flagged. " + text));
    if (contents.decision.withoutProof().isPresent()) {
      warnings.add("The service allowed this key without proof.");
    }
    for (MarkCompromised mark : contents.all(MarkCompromised.class)) {
      if (report.keyHash().equals(Optional.of(mark.keyHash()))) {
        warnings.add("An administrator has marked this key as compromised.");
      }
    }
    for (DistrustParameters distrust : contents.all(DistrustParameters.class)) {
      if (report.parametersFingerprint().equals(Optional.of(distrust.fingerprint()))) {
        warnings.add(
            "An administrator has distrusted the parameters from " + distrust.from() + ".");
      }
    }
    return List.copyOf(warnings);
  }
}
