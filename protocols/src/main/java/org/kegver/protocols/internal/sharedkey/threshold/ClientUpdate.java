package org.kegver.protocols.internal.sharedkey.threshold;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.cluster.ClusterFile;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.share.PublicKeyCodec;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.protocols.internal.transport.tls.PartyFolder;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.io.DurableFiles;

/** Takes the files of a new epoch into a client's folder. */
public final class ClientUpdate {
  private ClientUpdate() {}

  /**
   * Changes nothing unless every check holds. If it is stopped, running it again finishes the job.
   *
   * @param fingerprint of the new cluster, in hex, as the client's operator has learnt it
   * @return the new epoch
   */
  public static Bytes run(
      SharedKeyFolder client, SharedKeyFolder from, String fingerprint, Consumer<String> warnings) {
    PartyCertificate self = client.identity().certificate();
    // A stopped run may have left two files that do not fit each other.
    ClientFiles old = new ClientFiles(client.cluster(), client.publicKey());
    if (Files.exists(client.shareFile()) || old.cluster().servers().contains(self)) {
      throw new InputException(
          client + " is the folder of a server, which gets its files from `kegver shared reshare`");
    }
    ClientFiles fresh = ClientFiles.read(from);
    // The message withholds the true value, which would otherwise be pasted back unchecked.
    if (!fresh
        .cluster()
        .fingerprint()
        .hex()
        .equalsIgnoreCase(fingerprint.replaceAll("[\\s:]", ""))) {
      throw new InputException(
          from.clusterFile()
              + ": the cluster has another fingerprint than the one given; "
              + (fresh.isSameAs(old)
                  ? "the client has these files already, and a server that is in doubt still has the old ones, so take them from one that has switched"
                  : "give the value that `kegver shared reshare` printed as Cluster, not the plan's fingerprint, or ask the operators for the files and that value again"));
    }
    fresh.requireSameKey(old);
    fresh.requirePublicFileFollowsCluster(old);
    LeftEpochs left = LeftEpochs.read(client);
    if (left.includes(fresh)) {
      throw new InputException(
          "%s holds the files of an epoch that this client has left, and a client never goes back; get the newest files from the operators. Only if an earlier update was the mistake, remove this epoch and its cluster from %s"
              .formatted(from, LeftEpochs.file(client)));
    }
    client.requireOwner();
    // In this order, a stopped run leaves a folder for which these checks hold again.
    LeftEpochs leftNow = left.afterMove(old, fresh);
    if (!leftNow.equals(left)) {
      replace(LeftEpochs.file(client), leftNow.text());
    }
    replace(client.clusterFile(), ClusterFile.write(fresh.cluster()));
    replace(client.sharedPublicFile(), PublicKeyCodec.pem(fresh.key()));
    if (!fresh.cluster().clients().contains(self)) {
      warnings.accept(
          "the new cluster.conf does not list %s as a client; each server must admit it with `kegver shared init --client`"
              .formatted(self));
    }
    return PublicKeyCodec.epoch(fresh.key());
  }

  private static void replace(Path file, String text) {
    byte[] content = text.getBytes(StandardCharsets.UTF_8);
    PartyFolder.write(file, () -> DurableFiles.replace(file, content, DurableFiles.Access.DEFAULT));
  }
}
