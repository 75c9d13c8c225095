package org.kegver.sibling.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.Prover;
import org.kegver.internal.codec.StateFields;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;

/**
 * A saved share, locked against other processes.
 *
 * <p>The seed is recorded by appending a line to the file. Replacing the file by a rename would
 * leave the old contents, usable with another seed, behind every hard link and open handle.
 */
public final class StateFile implements AutoCloseable {
  private static final String END = "-----END " + FileKind.STATE.label() + "-----";

  private static final String RECORD = "ticket:";

  private final Path path;
  private final FileChannel channel;
  private final byte[] content;
  private final boolean encrypted;
  private final String record;

  private StateFile(Path path, FileChannel channel) throws IOException, FormatException {
    FormatException.require(channel.tryLock() != null, "another kegver is finishing this state");
    this.path = path;
    this.channel = channel;
    this.content = BoundedReads.read(Channels.newInputStream(channel));
    this.encrypted =
        StateFields.decode(UserFile.read(content).one(FileKind.STATE)).share().encrypted();
    String text = new String(content, ISO_8859_1);
    int end = text.indexOf(END);
    FormatException.require(
        end >= 0, "the state was saved again in another form, and must not be copied; begin again");
    this.record = text.substring(end + END.length()).strip();
    FormatException.require(
        RECORD.startsWith(record) || record.matches(RECORD + "[0-9a-f]{1,64}"),
        "the state was edited or damaged after its END line; begin again with a new share");
  }

  public static StateFile open(Path file) throws IOException {
    Path path = file.toRealPath();
    if (!Files.isRegularFile(path)) {
      throw new IOException("the state must be an ordinary file, so that it can record its ticket");
    }
    FileChannel channel = FileChannel.open(path, READ, WRITE);
    try {
      return new StateFile(path, channel);
    } catch (FormatException e) {
      channel.close();
      throw new InputException(e.getMessage());
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  public boolean isEncrypted() {
    return encrypted;
  }

  /** Takes up the share, with this file as the record of its seed. */
  public Prover.Pending resume(Prover prover, Optional<char[]> password) {
    return prover.resume(content, password.orElse(null), this::claim);
  }

  /** Whether an earlier run got as far as recording a ticket, and so may have written files. */
  public boolean wasBegun() {
    return !record.isEmpty();
  }

  /**
   * Records the seed. A line that a crash cut short is completed only by a ticket whose identifier
   * begins with the part that was written.
   */
  private boolean claim(String seedId) throws IOException {
    String line = RECORD + seedId;
    if (!line.startsWith(record)) {
      return false;
    }
    String text = new String(content, ISO_8859_1);
    channel.position(record.isEmpty() ? content.length : text.lastIndexOf(record));
    DurableFiles.writeAndSync(channel, (line + "\n").getBytes(ISO_8859_1));
    return true;
  }

  /** Deletes the file before zeroing it, so that a crash cannot leave a state file of zeros. */
  public void erase() throws IOException {
    Files.delete(path);
    DurableFiles.syncFolder(DurableFiles.folderOf(path));
    DurableFiles.writeAndSync(channel.position(0), new byte[(int) channel.size()]);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
