package org.kegver.ca.internal.keys;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.kegver.InputException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.io.FileErrors;

/** Reads a blocklist's hashes. A bad line is an error, as skipping it could admit a blocked key. */
final class BlocklistFile {
  private static final long MAX_BYTES = 256L << 20;
  private static final int MAX_LINE = 4096;

  /** The other files in a clone of a blocklist repository, which are skipped. */
  private static final Pattern NO_LIST = Pattern.compile("(README|LICENSE)(\\.md)?");

  /** What {@code openssl dgst} and BSD's tools print before a hash. */
  private static final Pattern DIGEST_LABEL = Pattern.compile("^[\\w-]* ?\\(.*\\) ?= ");

  private static final Pattern SEPARATORS = Pattern.compile("[\\s\\p{Z},;|\"']+");
  private static final Pattern HASH =
      Pattern.compile("\\p{XDigit}{64}|\\p{XDigit}{40}|\\p{XDigit}{20}");

  private final Path file;
  private final Consumer<byte[]> hashes;
  private int number;

  private BlocklistFile(Path file, Consumer<byte[]> hashes) {
    this.file = file;
    this.hashes = hashes;
  }

  /** Reads a file, or the files in a folder. Of a SHA-1 it gives the last half, as Debian does. */
  static void read(Path path, Consumer<byte[]> hashes) {
    for (Path file : Files.isDirectory(path) ? listsIn(path) : List.of(path)) {
      try {
        new BlocklistFile(file, hashes).read();
      } catch (IOException e) {
        throw FileErrors.cannotRead(file, e);
      }
    }
  }

  private static List<Path> listsIn(Path folder) {
    try {
      List<Path> files =
          BoundedReads.list(folder).stream()
              .filter(entry -> !NO_LIST.matcher(String.valueOf(entry.getFileName())).matches())
              .toList();
      if (files.isEmpty()) {
        throw new InputException(folder + ": the folder has no blocklist");
      }
      return files;
    } catch (IOException e) {
      throw FileErrors.cannotRead(folder, e);
    }
  }

  /** Avoids {@code readLine}, which would buffer a line of any length, even the whole file. */
  private void read() throws IOException {
    if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()
        || Files.size(file) > MAX_BYTES) {
      throw new IOException("a blocklist must be an ordinary file of at most 256 MiB");
    }
    try (InputStream in = Files.newInputStream(file);
        Reader text = Text.reader(in)) {
      char[] buffer = new char[1 << 16];
      char[] line = new char[MAX_LINE + 1];
      int length = 0;
      char last = 0;
      for (int count = text.read(buffer); count >= 0; count = text.read(buffer)) {
        for (int i = 0; i < count; i++) {
          char c = buffer[i];
          if (c == '\r' || (c == '\n' && last != '\r')) {
            parse(new String(line, 0, length));
            length = 0;
          } else if (c != '\n' && length < line.length) {
            line[length++] = c;
          }
          last = c;
        }
      }
      parse(new String(line, 0, length));
    }
  }

  /** The first field must be a hash. Other fields that are hashes count too. */
  private void parse(String line) {
    number++;
    // Published lists have millions of lines with nothing but a hash.
    if (HASH.matcher(line).matches()) {
      accept(line);
      return;
    }
    if (line.strip().startsWith("#")) {
      return;
    }
    if (line.length() > MAX_LINE) {
      throw error("it is too long; put each hash on a line of its own");
    }
    String entry = DIGEST_LABEL.matcher(line.split("#", 2)[0].strip()).replaceFirst("");
    List<String> fields =
        SEPARATORS.splitAsStream(entry.replace(":", "")).filter(f -> !f.isEmpty()).toList();
    if (!fields.isEmpty() && !HASH.matcher(fields.get(0)).matches()) {
      // The line is not quoted, in case a private key was given here by mistake.
      throw error("this is not a hash of 64, 40 or 20 hexadecimal digits; a comment begins with #");
    }
    fields.stream().filter(HASH.asMatchPredicate()).forEach(this::accept);
  }

  private void accept(String hex) {
    hashes.accept(HexFormat.of().parseHex(hex.length() == 40 ? hex.substring(20) : hex));
  }

  private InputException error(String clause) {
    return new InputException(file + ", line " + number + ": " + clause);
  }
}
