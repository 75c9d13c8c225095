package org.kegver.protocols.internal.sharedkey.threshold;

import java.util.Collections;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;

/** A client's cluster.conf and shared-public.pem, which a resharing replaces together. */
record ClientFiles(Cluster cluster, SharedPublicKey key) {
  static ClientFiles read(SharedKeyFolder folder) {
    ClientFiles files = new ClientFiles(folder.cluster(), folder.publicKey());
    try {
      SharedKey.requireFit(files.key, files.cluster);
    } catch (InputException e) {
      throw new InputException(
          "%s and cluster.conf do not fit each other, so copy both again: %s"
              .formatted(folder.sharedPublicFile(), e.getMessage()));
    }
    return files;
  }

  /** Whether both lead to the same shares at the same servers. A client ignores other clients. */
  boolean isSameAs(ClientFiles other) {
    return key.equals(other.key) && cluster.addresses().equals(other.cluster.addresses());
  }

  /**
   * Refuses what no resharing of the earlier files gives. A resharing keeps n, e and g, and changes
   * both the witnesses and every server's certificate.
   */
  void requireSuccessorOf(ClientFiles earlier) {
    requireSameKey(earlier);
    requirePublicFileFollowsCluster(earlier);
    if (!key.equals(earlier.key) && cluster.servers().equals(earlier.cluster.servers())) {
      throw new InputException(
          "shared-public.pem is of a new epoch, but cluster.conf is still the old one; copy both");
    }
  }

  void requireSameKey(ClientFiles earlier) {
    if (!key.n().equals(earlier.key.n())
        || !key.e().equals(earlier.key.e())
        || !key.g().equals(earlier.key.g())) {
      throw new InputException(
          "the new shared-public.pem holds another public key; each key needs a folder of its own");
    }
  }

  void requirePublicFileFollowsCluster(ClientFiles earlier) {
    if (key.equals(earlier.key)
        && Collections.disjoint(cluster.servers(), earlier.cluster.servers())) {
      throw new InputException(
          "cluster.conf is of a new epoch, but shared-public.pem is still the old one; copy both");
    }
  }
}
