package org.kegver.web.internal.requester;

import java.util.List;
import java.util.Optional;
import org.kegver.evidence.sibling.ledger.GrantRule;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.Names;
import org.kegver.web.internal.Refusal;

/** The names that a requester may ask for, under the {@link GrantRule}. */
public record Grant(Names granted) {
  public static final Grant NOTHING = new Grant(Names.NONE);

  private static final int MAX_NAMES = 1000;

  /** Reads a subject and names as {@code kegver request} takes them. */
  public static Grant parse(String subject, List<String> names) {
    if (names.size() > MAX_NAMES) {
      throw Refusal.badInput("A code may have at most " + MAX_NAMES + " names.");
    }
    try {
      Names parsed = Names.parse(subject, names);
      FormatException.require(!parsed.isEmpty(), "a code needs a subject or a name");
      return new Grant(parsed);
    } catch (FormatException e) {
      throw Refusal.badInput(Text.sentence(e.getMessage()));
    }
  }

  /** The subject as RFC 4514 writes it, for showing. */
  public String subject() {
    return granted.subject().text();
  }

  /** Each name as in {@code DNS:example.org}, for showing. */
  public List<String> names() {
    return granted.texts();
  }

  Optional<Bytes> subjectDer() {
    return Optional.of(granted.subject().encoded());
  }

  Optional<Bytes> namesDer() {
    return Optional.of(AltName.encode(granted.altNames()));
  }

  /** What the request asks for that is not granted, as a sentence; empty if it is all granted. */
  public Optional<String> excess(Names asked) {
    return new GrantRule(granted).excess(asked);
  }
}
