package org.kegver.ca.sibling;

import java.util.List;
import java.util.Optional;
import org.kegver.Receipt;
import org.kegver.Report;
import org.kegver.ca.sibling.keys.Finding;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.pkix.SubjectKey;

/**
 * A decision, with all that led to it.
 *
 * @param mode empty if there is no configuration to give one
 * @param request empty if none came, or it cannot be read
 * @param key the one that would be certified, if it is known
 * @param receipt present only if the key is verified and nothing stands against it
 */
public record Ruling(
    Optional<Mode> mode,
    Code code,
    String reason,
    Optional<Request> request,
    Optional<Report> report,
    Optional<SubjectKey> key,
    List<Finding> findings,
    Optional<Receipt> receipt) {

  public static Ruling notConfigured(String cause, Optional<SubjectKey> key) {
    return new Ruling(
        Optional.empty(),
        Code.NOT_CONFIGURED,
        "The CA's KEGVER configuration cannot be used, so nothing is issued: "
            + Text.printable(cause)
            + ". Tell the CA's operator.",
        Optional.empty(),
        Optional.empty(),
        key,
        List.of(),
        Optional.empty());
  }

  public boolean isAllowed() {
    return code == Code.ALLOWED;
  }

  /**
   * The ruling to use when this one could not be recorded. Enforce mode then refuses. Other modes
   * go on without a Receipt, which would promise evidence that was not stored.
   */
  public Ruling unrecorded(String cause) {
    String failure = Text.sentence(cause);
    boolean refuses = isAllowed() && mode.equals(Optional.of(Mode.ENFORCE));
    String advice = " Tell the CA's operator, and send the same request again later.";
    String why = refuses ? failure + advice : reason + " " + failure;
    Code outcome = refuses ? Code.CANNOT_RECORD : code;
    return new Ruling(mode, outcome, why, request, report, key, findings, Optional.empty());
  }

  /** What a CA does with an enrollment. A verdict, in contrast, is about the transcript alone. */
  public enum Code {
    ALLOWED,
    NOT_VERIFIED,
    WEAK_KEY,
    BLOCKED_KEY,
    KEY_MISMATCH,
    CANNOT_RECORD,
    NOT_CONFIGURED;

    /** The name in records and messages. */
    @Override
    public String toString() {
      return Text.code(this);
    }
  }

  /** How strictly a certificate profile is gated. */
  public enum Mode {
    /** Only a verified key passes. */
    ENFORCE,
    /** A transcript must verify, and a plain request passes unless its key is weak. */
    IF_PRESENT,
    /** Everything passes, and is recorded. */
    AUDIT;

    /** The name in the configuration and in records. */
    @Override
    public String toString() {
      return Text.code(this);
    }
  }
}
