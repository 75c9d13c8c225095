package org.kegver.evidence.sibling.pack;

import static org.kegver.sibling.base.FormatException.require;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.kegver.evidence.internal.format.StrictJson;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;

/** A pack that is whole, within the limits, and signed. Whose key signed it, the caller checks. */
public final class PackFile implements Closeable {
  private static final long MAX_UNPACKED = 64L << 30;
  private static final long FREE_UNPACKED = 256 << 20;
  private static final int MAX_RATIO = 100;
  private static final int MAX_SMALL = 4096;
  private static final int END_RECORD = 22;
  private static final int END_MARK = 0x06054b50;
  private static final String DAMAGED = "it is damaged or cut short";
  private static final String OTHER =
      "it does not hold the files of a pack; `kegver ledger pack` writes one";

  @JsonIgnoreProperties(ignoreUnknown = true)
  private record FormatFields(String format, long version) {}

  final PackManifest manifest;
  final Checkpoint signature;
  final AuditPeriod period;
  private final ZipFile zip;

  private PackFile(ZipFile zip, long size) throws IOException, FormatException {
    this.zip = zip;
    String text;
    try (InputStream in = open(PackManifest.NAME)) {
      text = Text.decode(in.readNBytes(MAX_SMALL));
    }
    FormatFields format = StrictJson.read(text, FormatFields.class);
    require(format.format.equals(PackManifest.FORMAT), OTHER);
    require(
        format.version == 1,
        "its version is " + format.version + ", and this release knows only 1");
    PackManifest.Signed signed = StrictJson.read(text, PackManifest.Signed.class);
    signature = signed.asCheckpoint();
    require(signature.isSigned(), "its signature does not hold");
    manifest = StrictJson.read(signed.manifest(), PackManifest.class);
    period = AuditPeriod.parse(manifest.from(), manifest.to());
    long room = Math.min(MAX_UNPACKED, FREE_UNPACKED + MAX_RATIO * size);
    for (String name : PackManifest.PARTS) {
      long length = entry(name).getSize();
      require(
          length >= 0 && length <= room,
          "it unpacks to more than 64 GiB, or to more than 256 MiB plus 100 times its size");
      room -= length;
    }
    List<String> hashes = new ArrayList<>();
    for (String name : PackManifest.PARTS) {
      hashes.add(hashOf(name));
    }
    require(hashes.equals(manifest.sha256()), "its files are not those that the service signed");
  }

  /** Reads the whole file once, so that damage shows before any request is verified. */
  public static PackFile open(Path file) throws IOException, FormatException {
    long size = requireSmallDirectory(file);
    try {
      ZipFile zip = new ZipFile(file.toFile());
      try {
        return new PackFile(zip, size);
      } catch (IOException | FormatException e) {
        zip.close();
        throw e;
      }
    } catch (ZipException | EOFException e) {
      throw new FormatException(DAMAGED);
    }
  }

  /** The number of rows that belong to the period. */
  public long rows() {
    return manifest.last() - manifest.first() + 1;
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }

  InputStream open(String name) throws IOException, FormatException {
    return zip.getInputStream(entry(name));
  }

  /** The JDK loads a zip's whole directory into memory, whatever its size. */
  private static long requireSmallDirectory(Path file) throws IOException, FormatException {
    long size = Files.size(file);
    require(Files.isRegularFile(file), "it is not an ordinary file");
    require(size >= END_RECORD, DAMAGED);
    byte[] tail = new byte[END_RECORD];
    try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
      in.seek(size - END_RECORD);
      in.readFully(tail);
    }
    ByteBuffer end = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN);
    require(end.getInt(0) == END_MARK && end.getShort(20) == 0, DAMAGED + ", or is no zip file");
    require(
        end.getShort(10) == PackManifest.PARTS.size() + 1
            && Integer.toUnsignedLong(end.getInt(12)) <= MAX_SMALL,
        OTHER);
    return size;
  }

  private ZipEntry entry(String name) throws FormatException {
    return Optional.ofNullable(zip.getEntry(name)).orElseThrow(() -> new FormatException(OTHER));
  }

  private String hashOf(String name) throws IOException, FormatException {
    MessageDigest digest = PackManifest.newDigest();
    byte[] buffer = new byte[1 << 16];
    long left = entry(name).getSize();
    try (InputStream in = open(name)) {
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        left -= count;
        require(left >= 0, DAMAGED);
        digest.update(buffer, 0, count);
      }
    }
    return Bytes.of(digest.digest()).hex();
  }
}
