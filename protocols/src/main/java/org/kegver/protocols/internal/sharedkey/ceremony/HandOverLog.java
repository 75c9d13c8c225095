package org.kegver.protocols.internal.sharedkey.ceremony;

import java.nio.file.Path;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Json;

/**
 * A CA's log of its runs with a user, with one line of JSON per event. Each run that starts lets
 * the user discard one key that they dislike, so a run counts even if it never finishes.
 */
public record HandOverLog(SharedKeyFolder folder, String user, Clock clock) {
  public Path file() {
    return folder.path().resolve("hand-overs.jsonl");
  }

  void started(Bytes run) {
    events().append(event("started", run));
  }

  void handedOver(Bytes run, Bytes publicKeyInfo) {
    events()
        .append(
            event("handed-over", run)
                .put("keyHash", publicKeyInfo.sha256().hex())
                .put("publicKey", Base64.getEncoder().encodeToString(publicKeyInfo.toArray())));
  }

  /** How many runs with this user have started. */
  public long runs() {
    return events().count("started", fields -> user.equals(fields.get("user")));
  }

  private EventLog events() {
    return new EventLog(file());
  }

  private Json event(String name, Bytes run) {
    String time = clock.instant().truncatedTo(ChronoUnit.SECONDS).toString();
    return new Json().put("event", name).put("user", user).put("time", time).put("run", run.hex());
  }
}
