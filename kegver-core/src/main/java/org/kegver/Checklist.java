package org.kegver;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.kegver.Report.Outcome;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.proof.ProofException;

/** Runs the steps of one verification, stops at the first that fails, and keeps the outcomes. */
final class Checklist {
  /** A step failed. The message is the report's reason. */
  static final class Rejected extends Exception {
    private static final long serialVersionUID = 1L;

    final Verdict verdict;
    final String reason;

    private Rejected(Step step, String clause) {
      super(null, null, false, false);
      this.verdict = step.verdict;
      this.reason = Text.sentence(clause) + " " + step.advice;
    }
  }

  interface Action {
    void run() throws FormatException, ProofException;
  }

  private final Map<Step, Outcome> outcomes = new EnumMap<>(Step.class);

  void require(Step step, boolean holds, String otherwise) throws Rejected {
    if (!holds) {
      throw fail(step, otherwise);
    }
    outcomes.put(step, Outcome.PASSED);
  }

  <T> T require(Step step, Optional<T> value, String otherwise) throws Rejected {
    require(step, value.isPresent(), otherwise);
    return value.orElseThrow();
  }

  /** Runs a step that passes if the input can be read. A failure's reason starts with prefix. */
  <T> T read(Step step, String prefix, FormatException.Reading<T> reading) throws Rejected {
    try {
      T value = reading.get();
      outcomes.put(step, Outcome.PASSED);
      return value;
    } catch (FormatException e) {
      throw fail(step, prefix + e.getMessage());
    }
  }

  /** Runs a step that passes unless the action throws. A failure's reason starts with prefix. */
  void check(Step step, String prefix, Action action) throws Rejected {
    try {
      action.run();
      outcomes.put(step, Outcome.PASSED);
    } catch (FormatException | ProofException e) {
      throw fail(step, prefix + e.getMessage());
    }
  }

  void skip(Step step) {
    outcomes.put(step, Outcome.NOT_APPLICABLE);
  }

  Rejected fail(Step step, String clause) {
    outcomes.put(step, Outcome.FAILED);
    return new Rejected(step, clause);
  }

  /** Whether every step has passed or was skipped. This guards against a forgotten check. */
  boolean isComplete() {
    return outcomes.size() == Step.values().length && !outcomes.containsValue(Outcome.FAILED);
  }

  List<Report.Check> checks() {
    return Arrays.stream(Step.values())
        .map(step -> new Report.Check(step, outcomes.getOrDefault(step, Outcome.NOT_REACHED)))
        .toList();
  }
}
