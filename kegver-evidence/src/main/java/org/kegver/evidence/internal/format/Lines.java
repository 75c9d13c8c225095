package org.kegver.evidence.internal.format;

import static org.kegver.sibling.base.FormatException.require;

import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;

/** Reads a text of any size line by line, with any line ends, and skips blank lines. */
public final class Lines {
  /** No row within the limits on a request is this long. */
  private static final int MAX_LENGTH = 8 << 20;

  private final BufferedReader text;
  private long number;
  private long readForLine;

  public Lines(InputStream in) throws IOException {
    // BufferedReader has no line limit, so this reader reports EOF once a line is far too long.
    this.text =
        new BufferedReader(
            new FilterReader(Text.reader(in)) {
              @Override
              public int read(char[] buffer, int offset, int length) throws IOException {
                int count = readForLine > 2 * MAX_LENGTH ? -1 : super.read(buffer, offset, length);
                readForLine += Math.max(0, count);
                return count;
              }
            });
  }

  /** The number of the line that was read last. */
  public long number() {
    return number;
  }

  /** The next line, without the space around it; empty at the end. */
  public Optional<String> next() throws IOException, FormatException {
    for (String line = text.readLine(); line != null; line = text.readLine()) {
      number++;
      readForLine = 0;
      require(line.length() <= MAX_LENGTH, "it is longer than 8 MiB");
      // Files that were joined may each bring a byte order mark.
      String content = line.replaceFirst("^\\x{feff}", "").strip();
      if (!content.isEmpty()) {
        return Optional.of(content);
      }
    }
    return Optional.empty();
  }

  /** Whether the line is a JSON object that was truncated, as by a crash or a full disk. */
  public static boolean isCutShort(String line) {
    return line.startsWith("{") && !line.endsWith("}");
  }
}
