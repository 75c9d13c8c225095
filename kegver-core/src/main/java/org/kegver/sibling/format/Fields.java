package org.kegver.sibling.format;

import static org.kegver.sibling.base.FormatException.require;

import java.util.Optional;
import org.kegver.sibling.base.FormatException;

/** Reads the elements inside a {@link Der}, in order. */
public final class Fields {
  private final Der parent;
  private int at;

  Fields(Der parent, int contentStart) {
    this.parent = parent;
    this.at = contentStart;
  }

  public boolean hasNext() {
    return at < parent.end();
  }

  public Der next() throws FormatException {
    require(hasNext(), "a field is missing");
    Der field = parent.child(at);
    at = field.end();
    return field;
  }

  /** The next field, if there is one and it has this tag. */
  public Optional<Der> optional(int tag) throws FormatException {
    return hasNext() && parent.child(at).tag() == tag ? Optional.of(next()) : Optional.empty();
  }

  public Der last() throws FormatException {
    Der field = next();
    end();
    return field;
  }

  public void end() throws FormatException {
    require(!hasNext(), "it has a field too many");
  }

  /** Reads the version that begins each of our types. */
  public Fields version1() throws FormatException {
    next().integer("its version", 1, 1);
    return this;
  }
}
