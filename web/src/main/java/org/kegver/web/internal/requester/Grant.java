package org.kegver.web.internal.requester;

import java.util.List;
import java.util.Optional;
import org.kegver.evidence.sibling.ledger.GrantRule;
import org.kegver.evidence.sibling.ledger.NamePattern;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.Names;
import org.kegver.web.internal.Refusal;

/**
 * The names that a requester may ask for, under the {@link GrantRule}.
 *
 * @param profile the name of its certificates' profile; empty for those of release 0.1.0
 */
public record Grant(Names granted, List<NamePattern> patterns, Optional<String> profile) {
  public static final Grant NOTHING = new Grant(Names.NONE);

  private static final int MAX_NAMES = 1000;
  private static final int MAX_PATTERNS = 100;

  public Grant {
    patterns = List.copyOf(patterns);
  }

  public Grant(Names granted) {
    this(granted, List.of(), Optional.empty());
  }

  /** Reads a subject and names as {@code kegver request} takes them. */
  public static Grant parse(String subject, List<String> names) {
    return parse(subject, names, List.of(), "");
  }

  /** A blank profile is none. Whether the profile exists is checked when the code is made. */
  public static Grant parse(
      String subject, List<String> names, List<String> patterns, String profile) {
    if (names.size() > MAX_NAMES || patterns.size() > MAX_PATTERNS) {
      throw Refusal.badInput(
          "A code may have at most " + MAX_NAMES + " names and " + MAX_PATTERNS + " patterns.");
    }
    try {
      Names parsed = Names.parse(subject, names);
      FormatException.require(
          !parsed.isEmpty() || !patterns.isEmpty(),
          "a code needs a subject or a name, or a pattern");
      return new Grant(
          parsed,
          NamePattern.parseAll(patterns),
          Optional.of(profile.strip()).filter(name -> !name.isEmpty()));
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

  public List<String> patternTexts() {
    return NamePattern.texts(patterns);
  }

  Optional<Bytes> subjectDer() {
    return Optional.of(granted.subject().encoded());
  }

  Optional<Bytes> namesDer() {
    return Optional.of(AltName.encode(granted.altNames()));
  }

  /** What the request asks for that is not granted, as a sentence; empty if it is all granted. */
  public Optional<String> excess(Names asked) {
    return rule().excess(asked);
  }

  public GrantRule rule() {
    return new GrantRule(granted, patterns);
  }
}
