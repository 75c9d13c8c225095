package org.kegver.evidence.sibling.ledger;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.Names;

/**
 * A kind of certificate, as a policy's row records it. A grant names a profile, and each decision
 * names the policy that says what the profile was at that time.
 *
 * @param lifetime in ISO 8601, as is {@code maxKeyAge}
 * @param keyUsages RFC 5280's names, such as {@code digitalSignature}
 * @param extendedKeyUsages object identifiers
 * @param certificateProfile that of an outside CA, as is {@code endEntityProfile} and {@code
 *     vaultRole}
 * @param mode empty if the policy's mode holds
 */
@JsonIgnoreProperties(ignoreUnknown = true)
public record Profile(
    String name,
    String lifetime,
    List<String> keyUsages,
    List<String> extendedKeyUsages,
    List<String> keyTypes,
    String maxKeyAge,
    Optional<String> certificateProfile,
    Optional<String> endEntityProfile,
    @JsonInclude(Include.NON_ABSENT) Optional<String> vaultRole,
    @JsonInclude(Include.NON_ABSENT) Optional<String> mode) {
  public static final String SERVER_AUTH = "1.3.6.1.5.5.7.3.1";
  public static final String CLIENT_AUTH = "1.3.6.1.5.5.7.3.2";
  public static final String EMAIL_PROTECTION = "1.3.6.1.5.5.7.3.4";

  /** The key usages that a profile may have, each at the place of its bit (RFC 5280, 4.2.1.3). */
  public static final List<String> KEY_USAGES =
      List.of(
          "digitalSignature",
          "nonRepudiation",
          "keyEncipherment",
          "dataEncipherment",
          "keyAgreement");

  /** Whether an outside CA sets the lifetime and the usages. */
  public boolean leavesUsagesToCa() {
    return certificateProfile.isPresent() || vaultRole.isPresent();
  }

  /** Whether the profile has the key usage with this bit. */
  public boolean sets(int bit) {
    return bit < KEY_USAGES.size() && keyUsages.contains(KEY_USAGES.get(bit));
  }

  public boolean allowsKeyAge(Instant verifiedAt, Instant now) {
    return Duration.between(verifiedAt, now).compareTo(Duration.parse(maxKeyAge)) <= 0;
  }

  /**
   * The extended key usages for these names. A server needs a host or a URI, and mail an address.
   */
  public List<String> purposesFor(Names names) {
    List<AltName> all = names.withImpliedName().altNames();
    boolean server = all.stream().anyMatch(n -> n.isHost() || n.kind() == AltName.Kind.URI);
    boolean mail = all.stream().anyMatch(n -> n.kind() == AltName.Kind.EMAIL);
    return extendedKeyUsages.stream()
        .filter(oid -> server || !oid.equals(SERVER_AUTH))
        .filter(oid -> mail || !oid.equals(EMAIL_PROTECTION))
        .toList();
  }
}
