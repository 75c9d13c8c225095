package org.kegver.evidence.sibling.ledger;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.evidence.internal.compact.EncodedNames;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Names;

/** What the rows so far say of one requester. */
final class RequesterState {
  /** The count of attempts when rows that may have changed it are left out. */
  static final int UNKNOWN = -1;

  final int number;
  final boolean hasCode;
  final Optional<String> profile;
  long expiresAt = Long.MAX_VALUE;
  int usesLeft = Integer.MAX_VALUE;
  int attempts;
  boolean disabled;

  /** The workload of which this is an instance. */
  @Nullable RequesterState workload;

  /** Whether it has, or may have, a certificate to authenticate with. */
  boolean certified;

  @Nullable EncodedNames lastCertificate;

  private final EncodedNames grant;
  private final List<NamePattern> patterns;

  /** A row of release 0.1.0 whose text does not survive being read as typed names. */
  private final @Nullable Granting asText;

  /**
   * Begins with the row that made the requester.
   *
   * @param whole whether every later row of the requester will be seen
   */
  RequesterState(int number, Granting made, boolean whole) throws FormatException {
    GrantRule rule = made.rule();
    Names granted = rule.granted();
    this.patterns = rule.patterns();
    this.profile = made.profile();
    this.number = number;
    this.grant = EncodedNames.of(granted);
    this.asText =
        granted.subject().text().equals(made.subject()) && granted.texts().equals(made.names())
            ? null
            : made;
    this.attempts = whole ? 0 : UNKNOWN;
    this.certified = !whole;
    this.hasCode = made instanceof LedgerAction.CreateCode;
    if (made instanceof LedgerAction.CreateCode code) {
      expiresAt = code.expiresAt().toEpochMilli();
      usesLeft = code.uses();
    }
  }

  GrantRule rule() throws FormatException {
    return new GrantRule(grant.decode(), patterns);
  }

  boolean isGranted(Names asked) throws FormatException {
    return rule().excess(asked).isEmpty()
        || (asText != null
            && (asked.subject().isEmpty() || asked.subject().text().equals(asText.subject()))
            && asText.names().containsAll(asked.texts()));
  }

  static boolean grants(@Nullable EncodedNames granted, Names asked) throws FormatException {
    return granted != null && new GrantRule(granted.decode()).excess(asked).isEmpty();
  }

  /** Most certificates repeat the names of the grant or of the one before, and share their copy. */
  EncodedNames certify(EncodedNames names) {
    certified = true;
    if (lastCertificate == null || !lastCertificate.equals(names)) {
      lastCertificate = names.equals(grant) ? grant : names;
    }
    return lastCertificate;
  }
}
