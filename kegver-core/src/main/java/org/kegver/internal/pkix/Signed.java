package org.kegver.internal.pkix;

import static org.kegver.internal.format.FormatException.require;

import org.kegver.internal.format.Der;
import org.kegver.internal.format.Fields;
import org.kegver.internal.format.FormatException;
import org.kegver.internal.format.Tag;

/** The envelope that requests and certificates share: contents, an algorithm and a signature. */
public record Signed(Der contents, Algorithm algorithm, Der signature) {
  static Signed decode(Der envelope) throws FormatException {
    Fields fields = envelope.sequence();
    Signed signed = new Signed(fields.next(), Algorithm.decode(fields.next()), fields.last());
    require(signed.signature.tag() == Tag.BIT_STRING, "the signature is not a BIT STRING");
    return signed;
  }

  /** Checks the signature over the original bytes of the contents. */
  public void verify(SubjectKey key) throws FormatException {
    require(
        Signatures.holds(key, algorithm, contents.encoded(), signature.wholeBytes()),
        "it was made over other bytes or with another key");
  }
}
