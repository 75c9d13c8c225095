package org.kegver.sibling.pkix;

import java.util.Optional;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.format.Fields;

/** The ASN.1 type AlgorithmIdentifier. */
public record Algorithm(String oid, Optional<Der> parameters) {
  static Algorithm decode(Der identifier) throws FormatException {
    Fields fields = identifier.sequence();
    String oid = fields.next().oid();
    return new Algorithm(oid, fields.hasNext() ? Optional.of(fields.last()) : Optional.empty());
  }

  /** Tools differ on whether they write "no parameters" as NULL or as nothing. */
  boolean hasNoParameters() {
    return parameters.map(value -> value.encoded().equals(DerWriter.NULL)).orElse(true);
  }
}
