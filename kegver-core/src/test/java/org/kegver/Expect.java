package org.kegver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.kegver.sibling.base.FormatException;

/** The three ways in which input is turned down. */
public final class Expect {
  private Expect() {}

  public static void assertVerdict(Report report, Verdict verdict) {
    assertThat(report.verdict()).as(report.reason()).isEqualTo(verdict);
  }

  public static void assertVerdict(Report report, Verdict verdict, String reason) {
    assertVerdict(report, verdict);
    assertThat(report.reason()).containsIgnoringCase(reason);
  }

  public static void assertRefused(ThrowingCallable call, String message) {
    assertThatThrownBy(call).isInstanceOf(InputException.class).hasMessageContaining(message);
  }

  public static void assertMalformed(ThrowingCallable call, String message) {
    assertThatThrownBy(call).isInstanceOf(FormatException.class).hasMessageContaining(message);
  }
}
