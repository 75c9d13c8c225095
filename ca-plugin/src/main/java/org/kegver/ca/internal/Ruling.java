package org.kegver.ca.internal;

import java.util.List;
import java.util.Optional;
import org.kegver.Receipt;
import org.kegver.Report;
import org.kegver.ca.internal.keys.Finding;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.SubjectKey;

/**
 * A decision, with all that led to it.
 *
 * @param mode empty if there is no configuration to give one
 * @param receipt present only if the key is verified and nothing stands against it
 */
public record Ruling(
    Optional<Mode> mode,
    Code code,
    String reason,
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
        key,
        List.of(),
        Optional.empty());
  }

  public boolean isAllowed() {
    return code == Code.ALLOWED;
  }

  /**
   * This ruling, once its record has failed. Enforce mode then refuses. The others go on without a
   * Receipt, which would promise evidence that is not there.
   */
  public Ruling unrecorded(String cause) {
    String failure = Text.sentence(cause);
    if (isAllowed() && mode.equals(Optional.of(Mode.ENFORCE))) {
      String advice = " Tell the CA's operator, and send the same request again later.";
      return new Ruling(
          mode, Code.CANNOT_RECORD, failure + advice, report, key, findings, Optional.empty());
    }
    return new Ruling(mode, code, reason + " " + failure, report, key, findings, Optional.empty());
  }
}
