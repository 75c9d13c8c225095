package org.kegver.evidence.internal.format;

import static org.kegver.sibling.base.FormatException.require;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.util.Optional;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;

/**
 * The lines of a text of any length, in any encoding and with any line ends. Blank ones are passed
 * over.
 */
public final class Lines {
  /** More than any row within the limits on a request takes. */
  private static final int MAX_LENGTH = 8 << 20;

  private final Reader text;
  private final char[] buffer = new char[1 << 14];
  private int at;
  private int end;
  private long number;
  private boolean afterReturn;

  public Lines(InputStream in) throws IOException {
    this.text = Text.reader(in);
  }

  /** The number of the line that was read last. */
  public long number() {
    return number;
  }

  /** The next line, without the space around it; empty at the end. */
  public Optional<String> next() throws IOException, FormatException {
    while (fill()) {
      if (afterReturn && buffer[at] == '\n') {
        at++;
        afterReturn = false;
        continue;
      }
      number++;
      // Files that were joined may each bring a byte order mark.
      String line = readLine().replaceFirst("^\\x{feff}", "").strip();
      if (!line.isEmpty()) {
        return Optional.of(line);
      }
    }
    return Optional.empty();
  }

  /** Whether a line is what a crash or a full disk left of an object. */
  public static boolean isCutShort(String line) {
    return line.startsWith("{") && !line.endsWith("}");
  }

  private String readLine() throws IOException, FormatException {
    StringBuilder line = new StringBuilder();
    while (fill()) {
      int start = at;
      while (at < end && buffer[at] != '\n' && buffer[at] != '\r') {
        at++;
      }
      line.append(buffer, start, at - start);
      require(line.length() <= MAX_LENGTH, "it is longer than 8 MiB");
      if (at < end) {
        afterReturn = buffer[at++] == '\r';
        break;
      }
    }
    return line.toString();
  }

  private boolean fill() throws IOException {
    if (at == end) {
      at = 0;
      end = Math.max(0, text.read(buffer));
    }
    return at < end;
  }
}
