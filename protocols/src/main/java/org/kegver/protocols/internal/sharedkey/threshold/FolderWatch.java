package org.kegver.protocols.internal.sharedkey.threshold;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.io.BoundedReads;

/**
 * Notices new files in a client's folder. Only the folder says whom the client trusts: the servers'
 * answers decide when it changes over, and never to whom.
 */
final class FolderWatch {
  /**
   * What the folder has held.
   *
   * @param next of the newest usable files, until enough of their servers have answered
   * @param refusal why the files that are there now cannot be used, as a clause
   */
  record Epochs(EpochClient current, Optional<EpochClient> next, Optional<String> refusal) {
    EpochClient newest() {
      return next.orElse(current);
    }
  }

  private final SharedKeyFolder folder;
  private final Duration timeout;
  private final Consumer<String> warnings;
  private final Consumer<String> refusals;
  private volatile Epochs epochs;
  private List<Optional<Bytes>> seen;
  private boolean closed;

  /** Files that are copied by hand leave no record in the folder. */
  private LeftEpochs leftWhileRunning = LeftEpochs.NONE;

  FolderWatch(
      SharedKeyFolder folder,
      Duration timeout,
      Consumer<String> warnings,
      Consumer<String> refusals) {
    this.folder = folder;
    this.timeout = timeout;
    this.warnings = warnings;
    this.refusals = refusals;
    this.seen = contents();
    PartyIdentity identity = folder.identity();
    EpochClient first =
        new EpochClient(folder, identity, ClientFiles.read(folder), timeout, warnings);
    this.epochs = new Epochs(first, Optional.empty(), Optional.empty());
  }

  /** As at the last look. This does not wait for the disk. */
  Epochs known() {
    return epochs;
  }

  /** Compares the files' bytes, since a copy may keep a file's size and time. */
  synchronized Epochs look() {
    List<Optional<Bytes>> contents = contents();
    if (closed || (contents.equals(seen) && epochs.refusal().isEmpty())) {
      return epochs;
    }
    seen = contents;
    try {
      consider(ClientFiles.read(folder));
    } catch (InputException e) {
      Optional<String> refusal =
          Optional.of(
              "the new files in %s are refused, and the earlier ones stay in use: %s"
                  .formatted(folder, e.getMessage()));
      if (!refusal.equals(epochs.refusal())) {
        epochs = new Epochs(epochs.current(), epochs.next(), refusal);
        refusal.ifPresent(refusals);
      }
    }
    return epochs;
  }

  /** Leaves the current servers for good, unless still newer files have come meanwhile. */
  synchronized void adopt(EpochClient next) {
    if (epochs.next().equals(Optional.of(next))) {
      EpochClient left = epochs.current();
      epochs = new Epochs(next, Optional.empty(), epochs.refusal());
      leftWhileRunning = leftWhileRunning.afterMove(left.files(), next.files());
      left.retire();
    }
  }

  synchronized void close() {
    closed = true;
    epochs.current().close();
    epochs.next().ifPresent(EpochClient::close);
  }

  private void consider(ClientFiles files) {
    Epochs before = epochs;
    if (files.isSameAs(before.newest().files())) {
      epochs = new Epochs(before.current(), before.next(), Optional.empty());
      return;
    }
    Optional<EpochClient> next = Optional.empty();
    if (!files.isSameAs(before.current().files())) {
      files.requireSuccessorOf(before.newest().files());
      if (leftWhileRunning.includes(files) || LeftEpochs.read(folder).includes(files)) {
        throw new InputException(
            "they are of an epoch that this client has left; put the newest files back");
      }
      next = Optional.of(new EpochClient(folder, folder.identity(), files, timeout, warnings));
    }
    epochs = new Epochs(before.current(), next, Optional.empty());
    before.next().ifPresent(EpochClient::retire);
  }

  private List<Optional<Bytes>> contents() {
    return List.of(content(folder.clusterFile()), content(folder.sharedPublicFile()));
  }

  private static Optional<Bytes> content(Path file) {
    try {
      return Optional.of(Bytes.of(BoundedReads.read(file)));
    } catch (IOException e) {
      // Reading the file again for its meaning reports the cause.
      return Optional.empty();
    }
  }
}
