package org.kegver.protocols.internal.sharedkey.reshare;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.cluster.ClusterFile;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.share.PublicKeyCodec;
import org.kegver.protocols.internal.sharedkey.share.ShareCodec;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.protocols.internal.transport.tls.PartyFolder;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.io.DurableFiles.Access;
import org.kegver.sibling.io.FileErrors;

/**
 * The epochs in a server's folder. The current one lies in the folder itself. Each run that got as
 * far as storing has a numbered folder beside it, which only a completed resharing removes.
 *
 * <p>The switch is decided when such a folder's record has every signature. All that follows can be
 * repeated, so opening the store finishes a switch that was cut short. The caller holds the {@link
 * EpochLock}. This class is thread-safe.
 */
final class EpochStore {
  /** A run whose end this server has not seen. A leaving dealer's folder has only the record. */
  record Pending(int number, SharedKeyFolder folder, ResharingRecord record) {
    boolean hasShare() {
      return !Files.notExists(folder.shareFile(), LinkOption.NOFOLLOW_LINKS);
    }
  }

  private static final String PREFIX = "pending-";
  private static final String RECORD = "resharing.pem";

  private final SharedKeyFolder folder;
  private final FolderChanges changes;

  /** Holds a folder that is being written or erased. Nothing in it has a promise attached. */
  private final Path scratch;

  private final NavigableMap<Integer, Pending> pending = new TreeMap<>();
  private Optional<ResharingRecord> finished = Optional.empty();

  EpochStore(SharedKeyFolder folder, FolderChanges changes) {
    this.folder = folder;
    this.changes = changes;
    scratch = folder.path().resolve(".resharing.tmp");
    changes.eraseFolder(scratch);
    for (Path path : pendingFolders(folder)) {
      int number = Integer.parseInt(String.valueOf(path.getFileName()).substring(PREFIX.length()));
      // A process may have died between a change and its sync, and we are about to rely on it.
      changes.sync(path);
      changes.sync(folder.path());
      pending.put(number, new Pending(number, new SharedKeyFolder(path), readRecord(path)));
    }
    if (!switchIfDecided() && Files.exists(folder.path().resolve(RECORD))) {
      finished = Optional.of(readRecord(folder.path()));
    }
  }

  static List<Path> pendingFolders(SharedKeyFolder folder) {
    try {
      return !Files.isDirectory(folder.path())
          ? List.of()
          : BoundedReads.list(folder.path()).stream()
              .filter(
                  path -> String.valueOf(path.getFileName()).matches(PREFIX + "[1-9][0-9]{0,8}"))
              .toList();
    } catch (IOException e) {
      throw FileErrors.cannotRead(folder.path(), e);
    }
  }

  SharedKeyFolder folder() {
    return folder;
  }

  /** The earliest comes first. */
  synchronized List<Pending> pending() {
    return List.copyOf(pending.values());
  }

  /** The last resharing that this server has completed. */
  synchronized Optional<ResharingRecord> finished() {
    return finished;
  }

  synchronized List<ResharingRecord> records() {
    return Stream.concat(finished.stream(), pending.values().stream().map(Pending::record))
        .toList();
  }

  /** The plan's cluster, with this server's own clients and addresses as they are now. */
  Cluster clusterOf(ResharingPlan plan) {
    return Files.exists(folder.clusterFile()) ? plan.adaptedTo(folder.cluster()) : plan.to();
  }

  /** All who take part in the plan, and where this server reaches them. */
  Map<PartyCertificate, Address> participants(ResharingPlan plan) {
    Map<PartyCertificate, Address> all = new HashMap<>(clusterOf(plan).addresses());
    Map<PartyCertificate, Address> own =
        Files.exists(folder.clusterFile()) ? folder.cluster().addresses() : Map.of();
    plan.leaving().forEach(old -> all.put(old, own.getOrDefault(old, plan.from().address(old))));
    return all;
  }

  /**
   * Stores a new share with its TLS key, reads both back, and only then signs. The signature
   * appears on the disk in the same step as the share.
   */
  synchronized ResharingRecord add(
      ResharingRecord unsigned,
      PartyIdentity identity,
      String share,
      Predicate<SharedKeyFolder> holdsShare) {
    SharedKeyFolder draft = new SharedKeyFolder(scratch);
    changes.makeFolder(scratch);
    changes.write(draft.tlsKeyFile(), identity.keyPem(), Access.OWNER);
    changes.write(
        draft.certificateFile(identity.name()), identity.certificate().pem(), Access.DEFAULT);
    changes.write(draft.shareFile(), share, Access.OWNER);
    if (!holdsShare.test(draft) || !draft.identity().certificate().equals(identity.certificate())) {
      throw new InputException(scratch + ": the new share does not read back as it was written");
    }
    int server = unsigned.plan().to().indexOf(identity.certificate());
    ResharingRecord signed = unsigned.with(server, identity.sign(unsigned.statement()));
    publish(signed);
    return signed;
  }

  /** Notes the epoch whose signatures a leaving dealer waits for. */
  synchronized void expect(ResharingRecord unsigned) {
    changes.makeFolder(scratch);
    publish(unsigned);
  }

  /**
   * Keeps the valid ones among a peer's signatures, and gives all that this server has for the
   * statement with that hash.
   */
  synchronized Optional<ResharingRecord> merge(Bytes statementHash, List<Bytes> shown) {
    for (Pending run : pending()) {
      if (run.record().statement().sha256().equals(statementHash)) {
        ResharingRecord merged = run.record().withAll(shown);
        if (!merged.signatures().equals(run.record().signatures())) {
          writeRecord(run.folder().path(), merged);
          pending.put(run.number(), new Pending(run.number(), run.folder(), merged));
        }
        return Optional.of(merged);
      }
    }
    return finished.filter(record -> record.statement().sha256().equals(statementHash));
  }

  synchronized boolean isDecided() {
    return decided().isPresent();
  }

  /**
   * Makes the latest run that has every signature the current epoch, and erases all before it. A
   * later run's share stays, because the other servers may have completed that run.
   */
  synchronized boolean switchIfDecided() {
    Optional<Pending> decided = decided();
    if (decided.isEmpty()) {
      return false;
    }
    Pending run = decided.orElseThrow();
    if (run.hasShare()) {
      install(run);
    } else {
      changes.erase(folder.shareFile());
      changes.erase(folder.tlsKeyFile());
    }
    writeRecord(folder.path(), run.record());
    changes.eraseDrafts(folder.path());
    // The deciding run goes last, so that no earlier one can ever take its place.
    for (Pending done : List.copyOf(pending.headMap(run.number(), true).values())) {
      discard(done.folder().path());
      pending.remove(done.number());
    }
    finished = Optional.of(run.record());
    return true;
  }

  /** Removes a folder in one step, and then erases what it held. */
  private void discard(Path doomed) {
    changes.eraseFolder(scratch);
    changes.rename(doomed, scratch);
    changes.eraseFolder(scratch);
  }

  private Optional<Pending> decided() {
    return pending.descendingMap().values().stream()
        .filter(run -> run.record().isComplete())
        .findFirst();
  }

  private void install(Pending run) {
    SharedPublicKey key = run.record().key();
    PartyIdentity identity = run.folder().identity();
    String cluster = ClusterFile.write(clusterOf(run.record().plan()));
    String share =
        BoundedReads.read(
            run.folder().shareFile(),
            file -> {
              // Days may have passed since it was read back, and the old share is about to go.
              ShareCodec.Stored stored = ShareCodec.read(file);
              FormatException.require(stored.key().equals(key), "it is of another epoch");
              if (!stored.encrypted()) {
                stored.open(null);
              }
              return FileKind.SHARE.pem(UserFile.read(file).one(FileKind.SHARE));
            });
    changes.erase(folder.shareFile());
    changes.write(folder.shareFile(), share, Access.OWNER);
    changes.erase(folder.tlsKeyFile());
    changes.write(folder.tlsKeyFile(), identity.keyPem(), Access.OWNER);
    changes.write(
        folder.certificateFile(identity.name()), identity.certificate().pem(), Access.DEFAULT);
    changes.write(folder.clusterFile(), cluster, Access.DEFAULT);
    changes.write(folder.sharedPublicFile(), PublicKeyCodec.pem(key), Access.DEFAULT);
    String plain = FileKind.PUBLIC_KEY.pem(PublicKeyCodec.publicKeyInfo(key));
    changes.write(folder.publicFile(), plain, Access.DEFAULT);
    eraseFreshKey(identity.certificate());
  }

  /** Erases the first copy of the key that is now in use, but no other file of the operator's. */
  private void eraseFreshKey(PartyCertificate used) {
    PartyFolder next = folder.next();
    Path certificate = next.certificateFile(used.name());
    if (Files.exists(certificate)
        && BoundedReads.read(certificate, PartyCertificate::read).equals(used)) {
      changes.erase(next.tlsKeyFile());
      changes.delete(certificate);
    }
    changes.deleteIfEmpty(next.path());
  }

  private void publish(ResharingRecord record) {
    int number = pending.isEmpty() ? 1 : pending.lastKey() + 1;
    Path path = folder.path().resolve(PREFIX + number);
    writeRecord(scratch, record);
    changes.rename(scratch, path);
    pending.put(number, new Pending(number, new SharedKeyFolder(path), record));
  }

  private void writeRecord(Path where, ResharingRecord record) {
    changes.write(where.resolve(RECORD), ResharingCodec.pem(record), Access.DEFAULT);
  }

  private static ResharingRecord readRecord(Path where) {
    return BoundedReads.read(where.resolve(RECORD), ResharingCodec::readRecord);
  }
}
