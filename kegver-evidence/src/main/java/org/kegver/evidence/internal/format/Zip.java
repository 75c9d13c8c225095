package org.kegver.evidence.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.kegver.sibling.base.FormatException.require;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.UserFile;

/**
 * A small, flat zip file in memory, read and written by the JDK's streams.
 *
 * <p>Only the comparison of the central directory with the members is our own. The JDK reads that
 * directory only from a disk, where nothing confidential may be put. Commons Compress reads it in
 * memory, but does not make the comparison either, and would slow the start of a command.
 */
public final class Zip {
  private static final int MAX_ENTRIES = 16;
  private static final int MAX_UNPACKED = 12 << 20;
  private static final int LOCAL = 0x04034b50;
  private static final int CENTRAL = 0x02014b50;
  private static final int END = 0x06054b50;
  private static final int END_SIZE = 22;
  private static final int CENTRAL_SIZE = 46;

  private record Member(String name, int method, Bytes content) {}

  private Zip() {}

  public static boolean isZip(byte[] file) {
    return file.length >= 4 && view(file).getInt(0) == LOCAL;
  }

  public static byte[] write(Map<String, String> files, Instant time) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, String> file : files.entrySet()) {
        ZipEntry entry = new ZipEntry(file.getKey());
        entry.setTimeLocal(LocalDateTime.ofInstant(time, ZoneOffset.UTC));
        zip.putNextEntry(entry);
        zip.write(file.getValue().getBytes(UTF_8));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** The files by name, as text. */
  public static Map<String, String> read(byte[] file) throws FormatException {
    require(file.length <= UserFile.MAX_BYTES, "it is larger than 4 MiB");
    try {
      List<Member> members = members(file, 0, MAX_ENTRIES + 1);
      require(members.size() <= MAX_ENTRIES, "it holds more than " + MAX_ENTRIES + " files");
      Map<String, String> files = new LinkedHashMap<>();
      for (Member member : members) {
        String name = member.name();
        require(
            name.matches("\\w[\\w.-]{0,63}"),
            "it holds a folder, or a file with the odd name " + Text.quote(name));
        require(
            files.put(name, Text.decode(member.content().toArray())) == null,
            "it holds " + name + " twice");
      }
      checkDirectory(file, members);
      return files;
    } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new FormatException("the zip file is damaged or cut short");
    }
  }

  private static List<Member> members(byte[] file, int offset, int count)
      throws IOException, FormatException {
    List<Member> members = new ArrayList<>();
    int room = MAX_UNPACKED;
    try (ZipInputStream zip =
        new ZipInputStream(new ByteArrayInputStream(file, offset, file.length - offset))) {
      while (members.size() < count) {
        ZipEntry entry = zip.getNextEntry();
        if (entry == null) {
          break;
        }
        byte[] content = zip.readNBytes(room + 1);
        room -= content.length;
        require(room >= 0, "it unpacks to more than 12 MiB");
        members.add(new Member(entry.getName(), entry.getMethod(), Bytes.of(content)));
      }
    }
    return members;
  }

  /**
   * Most programs go by the directory at a zip's end, and not by the order of its members. If the
   * two differed, a reader would see other files than those that were checked.
   */
  private static void checkDirectory(byte[] file, List<Member> members)
      throws IOException, FormatException {
    String otherwise = "its directory does not list exactly the files that it holds";
    ByteBuffer bytes = view(file);
    int end = file.length - END_SIZE;
    while (bytes.getInt(end) != END) {
      end--;
    }
    int at = bytes.getInt(end + 16);
    require(
        bytes.getShort(end + 10) == members.size() && at + bytes.getInt(end + 12) == end,
        otherwise);
    for (Member member : members) {
      int nameLength = bytes.getChar(at + 28);
      require(
          bytes.getInt(at) == CENTRAL
              && bytes.getChar(at + 10) == member.method()
              && bytes.getInt(at + 24) == member.content().length()
              && new String(file, at + CENTRAL_SIZE, nameLength, UTF_8).equals(member.name())
              && members(file, bytes.getInt(at + 42), 1).equals(List.of(member)),
          otherwise);
      at += CENTRAL_SIZE + nameLength + bytes.getChar(at + 30) + bytes.getChar(at + 32);
    }
    require(at == end, otherwise);
  }

  private static ByteBuffer view(byte[] file) {
    return ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
  }
}
