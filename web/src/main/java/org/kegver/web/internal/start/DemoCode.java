package org.kegver.web.internal.start;

import java.net.InetAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.issuer.CaKeys;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.requester.Actor;
import org.kegver.web.internal.requester.Grant;
import org.kegver.web.internal.requester.Requester;
import org.kegver.web.internal.requester.Requesters;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.stereotype.Component;

/**
 * The code that lets a newcomer try the service at once. It works only with the development CA and
 * on loopback, where its certificates are worth nothing.
 */
@Component
record DemoCode(
    DataFolder folder,
    Requesters requesters,
    Ledger ledger,
    Clock clock,
    CaKeys caKeys,
    ServerProperties server) {
  static final String FILE = "demo-code.txt";

  /** RFC 2606 reserves .test, so this name can never be a real host's. */
  private static final Requesters.Order ORDER =
      new Requesters.Order(
          "First start", Grant.parse("", List.of("demo.kegver.test")), Duration.ofDays(7), 5);

  /** Makes the code at the first start, if it can do no harm. */
  void offer(Ledger.Writer writer, String actor) {
    if (isHarmless()) {
      String code = folder.line(FILE, () -> RandomSecrets.create(Requesters.CODE_PREFIX));
      requesters.create(writer, Actor.unlimited(actor), ORDER, code);
    }
  }

  /** Ends the code once the service has the operator's own CA, or listens beyond loopback. */
  void withdrawIfHarmful(String actor) {
    if (!isHarmless()) {
      working()
          .ifPresent(demo -> ledger.run(writer -> requesters.endCode(writer, actor, demo.id())));
    }
  }

  boolean works() {
    return folder.has(FILE) && working().isPresent();
  }

  private boolean isHarmless() {
    InetAddress address = server.getAddress();
    return caKeys.isDevelopmentCa() && address != null && address.isLoopbackAddress();
  }

  /** The file may have been moved, so the code is found as the ledger's first requester. */
  private Optional<Requester> working() {
    return requesters
        .first()
        .filter(first -> first.label().equals(ORDER.label()) && first.grant().equals(ORDER.grant()))
        .filter(
            demo ->
                !demo.disabled()
                    && demo.code()
                        .filter(code -> code.uses() < code.maxUses())
                        .filter(code -> clock.instant().isBefore(code.expiresAt()))
                        .isPresent());
  }
}
