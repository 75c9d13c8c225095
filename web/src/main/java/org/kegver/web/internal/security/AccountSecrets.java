package org.kegver.web.internal.security;

/** The annex of a ledger row about an account. A hash that the row does not set is empty. */
public record AccountSecrets(String passwordHash, String tokenHash) {
  public static AccountSecrets of(String annex) {
    int space = annex.indexOf(' ');
    return new AccountSecrets(annex.substring(0, Math.max(0, space)), annex.substring(space + 1));
  }

  public String annex() {
    return passwordHash + " " + tokenHash;
  }

  @Override
  public String toString() {
    return "AccountSecrets";
  }
}
