package org.kegver.web.internal.issuer;

import java.util.Arrays;
import java.util.stream.Collectors;
import org.bouncycastle.asn1.x509.CRLReason;
import org.kegver.web.internal.Refusal;

/** The reasons of RFC 5280, 5.3.1, that end a subscriber's certificate for good. */
public enum RevocationReason {
  UNSPECIFIED("unspecified", CRLReason.unspecified),
  KEY_COMPROMISE("keyCompromise", CRLReason.keyCompromise),
  AFFILIATION_CHANGED("affiliationChanged", CRLReason.affiliationChanged),
  SUPERSEDED("superseded", CRLReason.superseded),
  CESSATION_OF_OPERATION("cessationOfOperation", CRLReason.cessationOfOperation),
  PRIVILEGE_WITHDRAWN("privilegeWithdrawn", CRLReason.privilegeWithdrawn);

  private final String rfcName;
  private final int crlCode;

  RevocationReason(String rfcName, int crlCode) {
    this.rfcName = rfcName;
    this.crlCode = crlCode;
  }

  /** Reads the RFC's name, in any case and with or without hyphens. */
  public static RevocationReason parse(String text) {
    String name = text.replaceAll("[-_\\s]", "");
    return Arrays.stream(values())
        .filter(reason -> reason.rfcName.equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                Refusal.badInput(
                    "The reason must be one of "
                        + Arrays.stream(values())
                            .map(RevocationReason::toString)
                            .collect(Collectors.joining(", "))
                        + ". RFC 5280's other reasons are for a CA's certificate or for a hold, which the service does not offer."));
  }

  int crlCode() {
    return crlCode;
  }

  @Override
  public String toString() {
    return rfcName;
  }
}
