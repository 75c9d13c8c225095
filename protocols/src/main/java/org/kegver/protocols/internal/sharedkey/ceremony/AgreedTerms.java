package org.kegver.protocols.internal.sharedkey.ceremony;

import java.util.Map;

/** What the parties to a ceremony compare in their {@link Greeting}. */
public interface AgreedTerms {
  /**
   * Each term's name and value in order, as a mismatch is reported. The protocol's version comes
   * first, and differs between the kinds of ceremony.
   */
  Map<String, String> named();
}
