package org.kegver.protocols.internal.sharedkey.ceremony;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Scanner;
import java.util.function.Predicate;
import org.kegver.protocols.internal.transport.tls.PartyFolder;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.io.AppendOnlyLog;
import org.kegver.sibling.io.FileErrors;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** A party's durable log, with one line of JSON for each event. No value may contain a brace. */
public record EventLog(Path file) {
  /** Returns once the event is on the disk. */
  public void append(Json event) {
    PartyFolder.write(file, () -> AppendOnlyLog.append(file, event.toString()));
  }

  /** Counts the events of this name whose fields of text pass the test. */
  public long count(String event, Predicate<Map<String, String>> test) {
    // Braces separate events even after one that a crash cut short. The count must not drop if an
    // editor reformatted the file or added NULs by saving UTF-16.
    JsonFactory json = new JsonFactory();
    try (Scanner events = new Scanner(file, StandardCharsets.ISO_8859_1).useDelimiter("[{}]")) {
      long count =
          events
              .tokens()
              .map(text -> fields(json, text.replace("\0", "")))
              .filter(fields -> event.equals(fields.get("event")) && test.test(fields))
              .count();
      if (events.ioException() != null) {
        throw events.ioException();
      }
      return count;
    } catch (IOException e) {
      throw FileErrors.cannotRead(file, e);
    }
  }

  private static Map<String, String> fields(JsonFactory json, String text) {
    Map<String, String> values = new HashMap<>();
    try (JsonParser parser = json.createParser(ObjectReadContext.empty(), "{" + text + "}")) {
      while (parser.nextToken() != null) {
        if (parser.currentToken() == JsonToken.VALUE_STRING) {
          values.put(parser.currentName(), parser.getString());
        }
      }
    } catch (JacksonException cutShort) {
      // The fields before the damage still count.
    }
    return values;
  }
}
