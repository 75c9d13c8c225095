package org.kegver.protocols.internal.sharedkey.reshare;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.sharedkey.share.PublicKeyCodec;
import org.kegver.protocols.internal.sharedkey.share.ShareCodec;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.protocols.internal.transport.tls.PartyFolder;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.DurableFiles.Access;

/** Holds a plan against a server's folder, and finds what the server takes part with. */
record Approval(EpochStore store, ResharingPlan plan) {
  /** The TLS key that the plan expects of this server. */
  PartyIdentity identity() {
    SharedKeyFolder folder = store.folder();
    List<PartyIdentity> fresh = new ArrayList<>();
    if (Files.exists(folder.next().tlsKeyFile())) {
      fresh.add(folder.next().identity());
    }
    sharesPending().forEach(run -> fresh.add(run.identity()));
    for (PartyIdentity identity : fresh) {
      if (plan.to().servers().contains(identity.certificate())) {
        return identity;
      }
    }
    PartyIdentity own = folder.identity();
    if (plan.leaving().contains(own.certificate())) {
      return own;
    }
    if (!plan.to().servers().contains(own.certificate())) {
      throw new InputException(
          plan.to().names().contains(own.name()) || plan.dealers().contains(own.name())
              ? "the plan has another certificate for %s than those in %s"
                  .formatted(own.name(), folder)
              : own.name() + " takes no part in this plan");
    }
    if (Files.exists(folder.shareFile())) {
      throw new InputException(
          "the plan has the TLS key that %s uses now; `kegver shared reshare --new-key` makes a fresh one"
              .formatted(own.name()));
    }
    return own;
  }

  /**
   * Makes every check that needs no peer.
   *
   * @param existing asked if a share in the folder is encrypted; the new one gets the same password
   * @param chosen asked otherwise
   */
  ResharingCeremony.Participant participant(
      Supplier<char[]> existing, Supplier<Optional<char[]>> chosen) {
    SharedKeyFolder folder = store.folder();
    PartyIdentity identity = identity();
    List<SharedKeyFolder> holders = new ArrayList<>(sharesPending());
    if (Files.exists(folder.shareFile())) {
      holders.add(folder);
      ResharingPlan.requireFreshKeys(folder.cluster(), plan.to());
    }
    // The switch replaces these files, so they must not be those of another key.
    if (Files.exists(folder.sharedPublicFile())) {
      requireSameKey(folder.publicKey(), folder.sharedPublicFile());
    }
    if (Files.exists(folder.keyFile())) {
      throw new InputException(folder.keyFile() + ": each key needs a folder of its own");
    }
    for (Path secret : List.of(folder.shareFile(), folder.tlsKeyFile())) {
      if (Files.isSymbolicLink(secret) && !Files.isWritable(secret)) {
        throw new InputException(
            secret
                + ": it links to a file that cannot be written, so the switch could not erase it; make that file writable, or move it here");
      }
    }
    store.clusterOf(plan);
    PartyFolder.write(folder.path(), () -> DurableFiles.probe(folder.shareFile(), Access.OWNER));

    boolean encrypted = false;
    List<KeyShare> shares = new ArrayList<>();
    for (SharedKeyFolder holder : holders) {
      ShareCodec.Stored stored = BoundedReads.read(holder.shareFile(), ShareCodec::read);
      requireSameKey(stored.key(), holder.shareFile());
      encrypted |= stored.encrypted();
      // This also proves the password, so that a mistyped one cannot lock the new share.
      shares.add(holder.share(existing));
    }
    return new ResharingCeremony.Participant(
        identity,
        toDeal(identity.name(), shares),
        encrypted ? Optional.of(existing.get()) : chosen.get());
  }

  private Optional<KeyShare> toDeal(String name, List<KeyShare> shares) {
    if (!plan.dealers().contains(name)) {
      return Optional.empty();
    }
    Optional<KeyShare> share =
        shares.stream()
            .filter(own -> own.key().equals(plan.key()) && own.name().equals(name))
            .findFirst();
    if (share.isEmpty()) {
      throw new InputException(
          "the plan makes %s a dealer, but %s has no share of the plan's old epoch; write a plan with other --dealers"
              .formatted(name, store.folder()));
    }
    return share;
  }

  private List<SharedKeyFolder> sharesPending() {
    return store.pending().stream()
        .filter(EpochStore.Pending::hasShare)
        .map(EpochStore.Pending::folder)
        .toList();
  }

  private void requireSameKey(SharedPublicKey key, Path file) {
    if (!PublicKeyCodec.publicKeyInfo(key).equals(PublicKeyCodec.publicKeyInfo(plan.key()))) {
      throw new InputException(file + ": it is of another key than the plan's");
    }
  }
}
