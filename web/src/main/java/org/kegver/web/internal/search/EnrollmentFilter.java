package org.kegver.web.internal.search;

import org.kegver.sibling.base.Text;
import org.kegver.web.internal.enroll.EnrollmentRow;
import org.kegver.web.internal.enroll.EnrollmentState;

/** The kinds of enrollment that a search can be restricted to. Each reads an index. */
@SuppressWarnings("ImmutableEnumChecker") // Each value is a Boolean or a String.
public enum EnrollmentFilter {
  ALLOWED("", ""),
  REFUSED("state", "refused"),
  ONLINE("online", true),
  OFFLINE("online", false),
  UNPROVED("unproved", true),
  FLAGGED("flagged", true),
  REUSED("flagged", true),
  PENDING("state", "pending"),
  REVOCATION_OWED("revocation_owed", true),
  FALLBACK("fallback", true),
  ANY_CA_UNRETURNED("unreturned", "any-ca"),
  STEP_CA_UNRETURNED("unreturned", "step-ca");

  final String column;
  final Object value;

  EnrollmentFilter(String column, Object value) {
    this.column = column;
    this.value = value;
  }

  boolean holds(EnrollmentRow row, boolean unreturned) {
    return switch (this) {
      case ALLOWED -> row.state() != EnrollmentState.REFUSED;
      case REFUSED -> row.state() == EnrollmentState.REFUSED;
      case ONLINE -> row.origin().filter(EnrollmentRow.Origin::online).isPresent();
      case UNPROVED -> row.state() != EnrollmentState.REFUSED && row.origin().isEmpty();
      case OFFLINE -> row.origin().filter(origin -> !origin.online()).isPresent();
      case ANY_CA_UNRETURNED, STEP_CA_UNRETURNED ->
          unreturned && row.route().toString().equals(value);
      case FLAGGED -> row.flagged();
      case REUSED -> row.decision().equals("key-reused");
      case FALLBACK -> row.fallback();
      case PENDING -> row.state() == EnrollmentState.PENDING;
      case REVOCATION_OWED -> row.revocationOwed();
    };
  }

  @Override
  public String toString() {
    return Text.code(this);
  }
}
