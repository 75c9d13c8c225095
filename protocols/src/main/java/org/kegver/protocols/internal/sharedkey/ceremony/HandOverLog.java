package org.kegver.protocols.internal.sharedkey.ceremony;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Scanner;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.transport.tls.PartyFolder;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.io.AppendOnlyLog;
import org.kegver.sibling.io.FileErrors;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/**
 * A CA's log of its runs with a user, with one line of JSON per event. Each run that starts lets
 * the user discard one key that they dislike, so a run counts even if it never finishes.
 */
public record HandOverLog(SharedKeyFolder folder, String user, Clock clock) {
  public Path file() {
    return folder.path().resolve("hand-overs.jsonl");
  }

  void started(Bytes run) {
    append(event("started", run));
  }

  void handedOver(Bytes run, Bytes publicKeyInfo) {
    append(
        event("handed-over", run)
            .put("keyHash", publicKeyInfo.sha256().hex())
            .put("publicKey", Base64.getEncoder().encodeToString(publicKeyInfo.toArray())));
  }

  /** How many runs with this user have started. */
  public long runs() {
    // No value contains a brace, so braces separate events even after one that a crash cut short.
    // The count must not drop if an editor reformatted the file or added NULs by saving UTF-16.
    JsonFactory json = new JsonFactory();
    try (Scanner events = new Scanner(file(), StandardCharsets.ISO_8859_1).useDelimiter("[{}]")) {
      long count =
          events.tokens().filter(fields -> isStart(json, fields.replace("\0", ""))).count();
      if (events.ioException() != null) {
        throw events.ioException();
      }
      return count;
    } catch (IOException e) {
      throw FileErrors.cannotRead(file(), e);
    }
  }

  private boolean isStart(JsonFactory json, String fields) {
    Map<String, String> values = new HashMap<>();
    try (JsonParser parser = json.createParser(ObjectReadContext.empty(), "{" + fields + "}")) {
      while (parser.nextToken() != null) {
        if (parser.currentToken() == JsonToken.VALUE_STRING) {
          values.put(parser.currentName(), parser.getString());
        }
      }
    } catch (JacksonException cutShort) {
      // The fields before the damage still count.
    }
    return "started".equals(values.get("event")) && user.equals(values.get("user"));
  }

  private Json event(String name, Bytes run) {
    String time = clock.instant().truncatedTo(ChronoUnit.SECONDS).toString();
    return new Json().put("event", name).put("user", user).put("time", time).put("run", run.hex());
  }

  private void append(Json event) {
    PartyFolder.write(file(), () -> AppendOnlyLog.append(file(), event.toString()));
  }
}
