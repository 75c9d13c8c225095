package org.kegver.cli.internal.shared;

import java.util.ArrayList;
import java.util.List;
import org.kegver.InputException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.pkix.AltNameParser;
import org.kegver.sibling.pkix.AltNames;
import org.kegver.sibling.pkix.SubjectParser;

/** Reads {@code --subject} and {@code --san}. */
final class Names {
  static final String SUBJECT = "The subject, as CN=a,O=b or as /O=b/CN=a.";

  private Names() {}

  static Bytes subject(String text) {
    try {
      return SubjectParser.parse(text);
    } catch (FormatException e) {
      throw new InputException("the subject " + Text.quote(text) + ": " + e.getMessage());
    }
  }

  static boolean isEmpty(Bytes subject) {
    return subject.equals(DerWriter.sequence());
  }

  static Bytes alternative(List<String> texts) {
    List<Bytes> names = new ArrayList<>();
    for (String text : texts) {
      try {
        names.add(AltNameParser.parse(text));
      } catch (FormatException e) {
        throw new InputException("the name " + Text.quote(text) + ": " + e.getMessage());
      }
    }
    return AltNames.encode(names);
  }
}
