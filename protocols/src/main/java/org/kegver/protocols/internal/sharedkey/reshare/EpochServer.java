package org.kegver.protocols.internal.sharedkey.reshare;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.threshold.ShareHolder;
import org.kegver.protocols.internal.sharedkey.threshold.ShareServer;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;

/**
 * Serves every share in a folder, and shows the signatures of its resharings to their other
 * participants. While it is in doubt it asks for the missing ones, and switches when it has them.
 *
 * @param listen where to listen, if not at the server's own addresses
 * @param password asked only for a share that is encrypted
 */
public record EpochServer(
    SharedKeyFolder folder,
    Optional<Address> listen,
    Supplier<char[]> password,
    ShareHolder.Options options) {
  private static final long PAUSE_MILLIS = 2000;

  /**
   * Runs until it is interrupted. {@code started} hears of each start, and of one after a switch.
   */
  @SuppressWarnings("try")
  public void serve(Consumer<ShareServer.Epoch> started) throws InterruptedException {
    try (EpochLock lock =
        EpochStore.pendingFolders(folder).isEmpty()
            ? EpochLock.shared(folder.path())
            : EpochLock.exclusive(folder.path())) {
      EpochStore store = new EpochStore(folder, FolderChanges.DIRECT);
      SignatureExchange exchange = new SignatureExchange(store);
      while (true) {
        List<ShareServer.Epoch> epochs = epochs(store);
        List<PartyCertificate> peers =
            store.records().stream()
                .flatMap(record -> store.participants(record.plan()).keySet().stream())
                .toList();
        try (ShareServer server =
            new ShareServer(epochs, options, peers, List.of(exchange.service()))) {
          started.accept(epochs.get(0));
          if (store.pending().isEmpty()) {
            server.await();
            return;
          }
          awaitDecision(store, exchange);
        }
        store.switchIfDecided();
        options
            .problems()
            .accept("the resharing is complete, and this server has erased its old share");
        if (hasLeft(store)) {
          return;
        }
      }
    }
  }

  private void awaitDecision(EpochStore store, SignatureExchange exchange)
      throws InterruptedException {
    Map<ResharingRecord, PartyIdentity> runs = new LinkedHashMap<>();
    for (EpochStore.Pending run : store.pending()) {
      runs.put(run.record(), (run.hasShare() ? run.folder() : folder).identity());
      options
          .problems()
          .accept(
              "a resharing is in doubt, so this server keeps and serves every share until it hears from "
                  + String.join(" and ", run.record().missing()));
    }
    while (true) {
      for (Map.Entry<ResharingRecord, PartyIdentity> run : runs.entrySet()) {
        try {
          exchange.callPeers(run.getValue(), run.getKey());
        } catch (InputException e) {
          // A full disk or a half-edited cluster.conf is no reason to stop serving.
          options.problems().accept(e.getMessage());
        }
      }
      if (store.isDecided()) {
        return;
      }
      Thread.sleep(PAUSE_MILLIS);
    }
  }

  private List<ShareServer.Epoch> epochs(EpochStore store) {
    if (hasLeft(store)) {
      throw new InputException(
          folder + ": this server has left its cluster in a resharing, and has no share");
    }
    List<EpochStore.Pending> pending =
        store.pending().stream().filter(EpochStore.Pending::hasShare).toList();
    List<ShareServer.Epoch> epochs = new ArrayList<>();
    if (pending.isEmpty() || Files.exists(folder.shareFile())) {
      epochs.add(epoch(folder, folder::cluster));
    }
    pending.forEach(
        run -> epochs.add(epoch(run.folder(), () -> store.clusterOf(run.record().plan()))));
    return epochs;
  }

  private ShareServer.Epoch epoch(SharedKeyFolder files, Supplier<Cluster> configuration) {
    PartyIdentity identity = files.identity();
    Cluster cluster = configuration.get();
    Address dialled = cluster.address(cluster.indexOf(identity.certificate()));
    return new ShareServer.Epoch(
        identity, cluster, files.share(password), listen.orElseGet(dialled::toListenOn));
  }

  private boolean hasLeft(EpochStore store) {
    return store.finished().isPresent()
        && Files.notExists(folder.tlsKeyFile())
        && Files.notExists(folder.shareFile())
        && store.pending().stream().noneMatch(EpochStore.Pending::hasShare);
  }
}
