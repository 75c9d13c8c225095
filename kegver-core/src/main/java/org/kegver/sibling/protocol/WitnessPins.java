package org.kegver.sibling.protocol;

import java.util.Optional;
import java.util.stream.Collectors;
import org.kegver.Report;
import org.kegver.Verifier;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.setup.Testimony;
import org.kegver.sibling.setup.Witnesses;

/** Passes witnesses into and out of the public API, which cannot name their types. */
public final class WitnessPins {
  private WitnessPins() {}

  /** The verifier with these witnesses, or as it is if none is pinned. */
  public static Verifier attach(Verifier verifier, Witnesses witnesses) {
    if (!witnesses.arePinned()) {
      return verifier;
    }
    String certificates =
        witnesses.pinned().stream()
            .map(pin -> FileKind.CERTIFICATE.pem(pin.encoded()))
            .collect(Collectors.joining());
    return verifier.withWitnesses(
        Bytes.utf8(certificates).toArray(),
        witnesses.statements().stream().map(one -> one.encoded().toArray()).toArray(byte[][]::new));
  }

  /** The field {@code witness} if the report's verifier had a witness pinned, or else no field. */
  public static Json json(Report report) {
    boolean pinned = report.checks().stream().anyMatch(check -> check.id().equals("witness"));
    return pinned ? new Json().put("witness", testimony(report).map(Testimony::json)) : new Json();
  }

  public static Optional<Testimony> testimony(Report report) {
    return report
        .witness()
        .map(one -> new Testimony(one.name(), one.fingerprint(), one.runs(), one.signedAt()));
  }
}
