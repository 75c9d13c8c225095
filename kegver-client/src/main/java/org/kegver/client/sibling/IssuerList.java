package org.kegver.client.sibling;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;

/** Reads the service's list of the CAs that have signed its certificates. */
final class IssuerList {
  private IssuerList() {}

  /** Leaves out the roots above those CAs, since a root may also have CAs for other purposes. */
  static List<Certificate> read(ServiceAnswer answer, Instant now) {
    List<Certificate> inUse = new ArrayList<>();
    try {
      for (ServiceAnswer.Members ca : answer.json().items("issuers")) {
        if (!now.isAfter(Instant.parse(ca.text("lastExpiry")))) {
          inUse.add(ServerTrust.certificates(ca.text("chain").getBytes(UTF_8)).get(0));
        }
      }
    } catch (FormatException | DateTimeParseException e) {
      throw answer.service().failure("sent a list of CAs that cannot be read");
    }
    return inUse;
  }
}
