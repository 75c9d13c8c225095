package org.kegver.protocols.internal.ceremony;

import java.security.SecureRandom;
import java.util.Optional;
import org.kegver.Seeded;
import org.kegver.protocols.internal.multiparty.Credentials;
import org.kegver.protocols.internal.net.Link;
import org.kegver.sibling.base.Bytes;

/** Lets the fuzzer into this package. */
public final class Greetings {
  private Greetings() {}

  public static void hold(Link link) {
    SecureRandom random = Seeded.random("party " + link.self());
    Bytes pledge = Credentials.generate(random).pledge().toBytes();
    Greeting.hold(
        link,
        new Terms(Bytes.EMPTY, 512, 2, false, Optional.empty()),
        pledge,
        Credentials.Pledge::read,
        random);
  }
}
