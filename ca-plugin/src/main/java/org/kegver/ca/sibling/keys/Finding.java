package org.kegver.ca.sibling.keys;

import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;

/**
 * Something wrong with a public key.
 *
 * @param check a stable name, such as "fermat"
 * @param clause of the CA/Browser Forum's Baseline Requirements, version 2.2.6
 * @param advisory whether the key may pass all the same
 */
public record Finding(String check, String clause, String problem, boolean advisory) {
  public static final String BLOCKLIST = "blocklist";

  public static Finding serious(String check, String clause, String problem) {
    return new Finding(check, clause, problem, false);
  }

  public Json json() {
    return new Json()
        .put("check", check)
        .put("clause", clause)
        .put("advisory", advisory)
        .put("message", toString());
  }

  @Override
  public String toString() {
    return Text.sentence(problem + " (Baseline Requirements " + clause + ")");
  }
}
