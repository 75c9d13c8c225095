package org.kegver.protocols.internal.sharedkey.ceremony;

import java.security.SecureRandom;
import java.util.Optional;
import org.kegver.Seeded;
import org.kegver.protocols.internal.sharedkey.multiparty.RunSecrets;
import org.kegver.protocols.internal.transport.message.FramedLink;
import org.kegver.sibling.base.Bytes;

/** Lets the fuzzer into this package. */
public final class Greetings {
  private Greetings() {}

  public static void hold(FramedLink link) {
    SecureRandom random = Seeded.random("party " + link.self());
    Bytes pledge = RunSecrets.generate(random).pledge().toBytes();
    Greeting.hold(
        link,
        new KeygenTerms(Bytes.EMPTY, 512, 2, false, Optional.empty()),
        pledge,
        RunSecrets.Pledge::read,
        random);
  }
}
