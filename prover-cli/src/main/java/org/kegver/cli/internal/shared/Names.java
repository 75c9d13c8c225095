package org.kegver.cli.internal.shared;

import java.util.List;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.DistinguishedName;

/** Reads {@code --subject} and {@code --san}. */
final class Names {
  static final String SUBJECT = "The subject, as CN=a,O=b or as /O=b/CN=a.";

  private Names() {}

  static Bytes subject(String text) {
    return FormatException.asInput(() -> DistinguishedName.parse(text)).encoded();
  }

  static boolean isEmpty(Bytes subject) {
    return subject.equals(DerWriter.sequence());
  }

  static Bytes alternative(List<String> texts) {
    return AltName.encode(
        texts.stream().map(text -> FormatException.asInput(() -> AltName.parse(text))).toList());
  }
}
