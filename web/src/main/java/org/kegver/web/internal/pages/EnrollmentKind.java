package org.kegver.web.internal.pages;

import org.kegver.web.internal.enroll.Decisions;
import org.kegver.web.internal.enroll.EnrollmentRow;

/** How much is known of a key. Every page draws and names these four in the same way. */
enum EnrollmentKind {
  ONLINE("online", "Verified online"),
  OFFLINE("offline", "Offline (weaker)"),
  UNPROVED("unproved", "Allowed, no proof"),
  REFUSED("bad", "Refused");

  private final String tone;
  private final String text;

  EnrollmentKind(String tone, String text) {
    this.tone = tone;
    this.text = text;
  }

  static EnrollmentKind of(String decision, String assurance) {
    if (!decision.equals(Decisions.ALLOWED)) {
      return REFUSED;
    }
    return switch (assurance) {
      case "online" -> ONLINE;
      case "offline" -> OFFLINE;
      default -> UNPROVED;
    };
  }

  static EnrollmentKind of(EnrollmentRow row) {
    return of(row.decision(), row.origin().map(EnrollmentRow.Origin::mode).orElse("none"));
  }

  public String tone() {
    return tone;
  }

  public String text() {
    return text;
  }
}
