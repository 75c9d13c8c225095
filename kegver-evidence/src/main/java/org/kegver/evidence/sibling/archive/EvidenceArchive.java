package org.kegver.evidence.sibling.archive;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.kegver.Parameters;
import org.kegver.Policy;
import org.kegver.Report;
import org.kegver.Verdict;
import org.kegver.evidence.internal.format.Zip;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.setup.Witnesses;

/** Writes and checks the zip file that shows offline how one enrollment went. */
public final class EvidenceArchive {
  /**
   * Trusted inputs that the auditor obtained outside the archive. Each list may be empty.
   *
   * @param policy the auditor's own, which the key must meet besides the recorded one
   * @param witnesses with any statements from outside the archive
   */
  public record Pins(
      List<Bytes> ledgerKeys,
      List<Parameters> parameters,
      List<Certificate> issuers,
      Optional<Policy> policy,
      Witnesses witnesses) {
    /** Pins no witness. */
    public Pins(
        List<Bytes> ledgerKeys,
        List<Parameters> parameters,
        List<Certificate> issuers,
        Optional<Policy> policy) {
      this(ledgerKeys, parameters, issuers, policy, Witnesses.NONE);
    }
  }

  /** What the check of an archive found. */
  public sealed interface Findings {
    /** The checks, in the order in which they run. */
    enum Check {
      ARCHIVE("The archive is a whole zip file of a known version."),
      LEDGER_PROOF("Each of its ledger rows leads to a signed checkpoint."),
      LEDGER_KEY("The ledger key that was given signed those checkpoints."),
      FILES("Each file is what its ledger row says, and none is added or missing."),
      PARAMETERS("The parameters are among those that were given."),
      TRANSCRIPT(
          "Verified again as of the enrollment, under the policy then in force, the request gets the verdict that is recorded."),
      CERTIFICATE("The certificate holds this key, and any Receipt in it is the recorded one."),
      ISSUER("The CA whose certificate was given signed the certificate."),
      STATEMENTS(
          "It holds no setup statements that are falsely signed, disagree or are for other parameters.");

      private final String description;

      Check(String description) {
        this.description = description;
      }

      /** A sentence that is true if the check passes. */
      public String description() {
        return description;
      }

      @Override
      public String toString() {
        return Text.code(this);
      }
    }

    /** Nothing in the archive can be relied on. */
    record Rejected(Check check, String reason) implements Findings {
      /** The closest request verdict, for callers that read only the verdict field. */
      public Verdict verdict() {
        return switch (check) {
          case PARAMETERS -> Verdict.UNKNOWN_PARAMETERS;
          case CERTIFICATE, ISSUER -> Verdict.CERTIFICATE_MISMATCH;
          default -> Verdict.MALFORMED_REQUEST;
        };
      }
    }

    /**
     * The archive is a true record, either of a good key or of a refusal.
     *
     * @param report on the request that holds the key's transcript
     * @param warnings why not to rely on the key, whatever its transcript shows
     * @param onTrust what only the archive itself vouches for
     */
    record Intact(
        long enrollment,
        LedgerRow.Decision decision,
        Report report,
        Optional<Certificate> certificate,
        List<Checkpoint> checkpoints,
        List<Check> passed,
        List<String> warnings,
        List<String> onTrust,
        Map<String, Integer> sizes)
        implements Findings {
      public boolean isGood() {
        return report.isOk() && decision.isAllowed() && warnings.isEmpty();
      }

      public List<String> notProved() {
        List<String> open = new ArrayList<>(report.notProved());
        if (certificate.isEmpty() && decision.isAllowed()) {
          open.add("That a certificate was issued, or what is in it: the archive holds none.");
        }
        open.add(
            "That the certificate was not revoked, the key marked as compromised or the parameters distrusted. Rows can be left out of an archive; only the whole ledger shows that there are no others.");
        return open;
      }
    }
  }

  private EvidenceArchive() {}

  public static boolean isZip(byte[] file) {
    return Zip.isZip(file);
  }

  /** Fails unless the proofs hold, and include the rows of the enrollment. */
  public static byte[] write(long enrollment, List<LedgerEntry.Proof> proofs, Instant now)
      throws FormatException {
    Map<String, String> files = new ArchiveContents(enrollment, proofs).copies();
    Json header =
        new Json()
            .put("format", ArchiveContents.FORMAT)
            .put("version", 1)
            .put("enrollment", enrollment);
    files.put(
        ArchiveContents.PROOF,
        header
            + "\n"
            + proofs.stream().map(row -> row.json() + "\n").collect(Collectors.joining()));
    return Zip.write(files, now);
  }

  public static Findings check(byte[] archive, Pins pins) {
    return new ArchiveCheck(pins).check(archive);
  }
}
