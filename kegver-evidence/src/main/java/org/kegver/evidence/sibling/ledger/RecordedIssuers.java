package org.kegver.evidence.sibling.ledger;

import java.util.List;
import java.util.stream.Collectors;
import org.kegver.InputException;
import org.kegver.Verifier;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;

/** Gives a verifier the chain of a row of the kind {@code certificate}. */
public final class RecordedIssuers {
  private RecordedIssuers() {}

  /** An imported certificate has no chain, and so leaves the verifier without issuers. */
  public static Verifier verifier(Verifier verifier, List<Bytes> chain) throws FormatException {
    String pem =
        chain.stream().map(ca -> FileKind.CERTIFICATE.pem(ca)).collect(Collectors.joining());
    try {
      return chain.isEmpty() ? verifier : verifier.withIssuers(Bytes.utf8(pem).toArray());
    } catch (InputException e) {
      throw new FormatException("the certificate's chain cannot be read: " + e.getMessage());
    }
  }
}
