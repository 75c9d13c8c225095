package org.kegver.evidence.internal.compact;

import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.DistinguishedName;
import org.kegver.sibling.pkix.Names;
import org.kegver.sibling.pkix.Request;

/** A subject and names as DER, which takes a fraction of the memory of {@link Names}. */
public record EncodedNames(Bytes subject, Bytes altNames) {
  public static EncodedNames of(Names names) {
    return new EncodedNames(names.subject().encoded(), AltName.encode(names.altNames()));
  }

  public static EncodedNames of(Request request) {
    return new EncodedNames(request.subject().encoded(), request.names());
  }

  public Names decode() throws FormatException {
    return Names.of(DistinguishedName.decode(Der.lenient(subject)), altNames);
  }

  /** Whether the certificate names nobody but those whom these names do. */
  public boolean cover(Certificate certificate) throws FormatException {
    return Names.of(certificate).addedTo(decode()).isEmpty();
  }
}
