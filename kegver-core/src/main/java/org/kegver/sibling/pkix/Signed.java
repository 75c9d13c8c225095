package org.kegver.sibling.pkix;

import static org.kegver.sibling.base.FormatException.require;

import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.Fields;
import org.kegver.sibling.format.Tag;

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
