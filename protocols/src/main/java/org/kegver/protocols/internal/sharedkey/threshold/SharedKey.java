package org.kegver.protocols.internal.sharedkey.threshold;

import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.protocols.internal.transport.remotekey.PrivateOperation;
import org.kegver.protocols.internal.transport.remotekey.SignatureInput;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.protocols.sibling.status.ClusterStatus;

/**
 * A shared key as one of the cluster's clients uses it. Safe across threads. When its folder gets
 * the files of a new epoch, it uses the old servers until enough new ones answer.
 */
public final class SharedKey implements AutoCloseable {
  public static final int DEFAULT_TIMEOUT_SECONDS = 15;

  /** The longest that an operation waits to hear which epoch the servers hold. */
  private static final Duration BRIEFLY = Duration.ofSeconds(2);

  private final FolderWatch folder;
  private final Duration briefly;
  private final PrivateOperation operation = new Operation();

  /** For a caller that learns of refused files from {@link #status} and from failures. */
  public SharedKey(SharedKeyFolder folder, Duration timeout, Consumer<String> warnings) {
    this(folder, timeout, warnings, refusal -> {});
  }

  /**
   * Reads a client's folder, and asks no server yet.
   *
   * @param timeout how long to wait for answers
   * @param warnings gets a clause for each server that was wrong, where the others were enough
   * @param refusals gets a clause when the folder gets files that cannot be used
   */
  public SharedKey(
      SharedKeyFolder folder,
      Duration timeout,
      Consumer<String> warnings,
      Consumer<String> refusals) {
    this.folder = new FolderWatch(folder, timeout, warnings, refusals);
    this.briefly = Collections.min(List.of(timeout, BRIEFLY));
  }

  /** The longest that one operation waits for servers: those of two epochs, and then proofs. */
  public static Duration longestWait(Duration timeout) {
    return timeout.multipliedBy(2 + Combiner.PROOF_PATIENCE).plus(BRIEFLY.multipliedBy(2));
  }

  public PrivateOperation operation() {
    return operation;
  }

  /** Looks for new files, and asks the servers for their epoch. Each epoch gets the limit. */
  public ClusterStatus probe(Duration limit) {
    Optional<EpochClient> next = folder.look().next();
    if (next.isPresent() && next.orElseThrow().probe(limit).hasEnough()) {
      folder.adopt(next.orElseThrow());
    } else {
      folder.known().current().probe(limit);
    }
    return status();
  }

  /** What the servers last answered. This asks none of them, and does not wait. */
  public ClusterStatus status() {
    FolderWatch.Epochs epochs = folder.known();
    ClusterStatus current = epochs.current().status();
    ClusterStatus newest = epochs.newest().status();
    boolean waits = epochs.next().isPresent() && !newest.hasEnough() && current.hasEnough();
    ClusterStatus shown = waits ? current : newest;
    Optional<String> unused = epochs.refusal();
    if (waits && unused.isEmpty()) {
      unused =
          Optional.of(
              "the earlier servers stay in use until enough of those in the new files answer; so far, "
                  + newest.summary());
    }
    return new ClusterStatus(shown.epoch(), shown.threshold(), shown.servers(), unused);
  }

  @Override
  public void close() {
    folder.close();
  }

  static void requireFit(SharedPublicKey key, Cluster cluster) {
    if (!key.servers().equals(cluster.names()) || !key.quorum().equals(cluster.quorum())) {
      throw new InputException(
          "the key is held by %s among %s, but the cluster is %s among %s"
              .formatted(key.quorum(), key.servers(), cluster.quorum(), cluster.names()));
    }
  }

  private BigInteger perform(Function<PrivateOperation, BigInteger> work) {
    folder.look().next().filter(next -> next.hasEnough(briefly)).ifPresent(folder::adopt);
    EpochClient first = folder.known().current();
    try {
      return work.apply(first.operation());
    } catch (PeerException failure) {
      // The servers may have changed over, or the files have come, since the first look.
      EpochClient newest = folder.look().newest();
      if (newest.equals(first)) {
        throw explained(failure, first);
      }
      try {
        BigInteger result = work.apply(newest.operation());
        folder.adopt(newest);
        return result;
      } catch (PeerException again) {
        throw explained(again, newest);
      }
    }
  }

  private PeerException explained(PeerException failure, EpochClient asked) {
    List<String> clauses = new ArrayList<>(List.of(failure.getMessage()));
    if (asked.probe(briefly).seesOtherEpoch()) {
      clauses.add("servers seem to hold another epoch than this client");
      clauses.add(ClusterStatus.OTHER_EPOCH_REMEDY);
    }
    folder.known().refusal().ifPresent(clauses::add);
    return new PeerException(String.join("; ", clauses));
  }

  /** Outlives the epochs, which all have the same public key. */
  private final class Operation implements PrivateOperation {
    @Override
    public BigInteger modulus() {
      return folder.known().current().operation().modulus();
    }

    @Override
    public BigInteger publicExponent() {
      return folder.known().current().operation().publicExponent();
    }

    @Override
    public BigInteger root(BigInteger value) {
      return perform(epoch -> epoch.root(value));
    }

    @Override
    public BigInteger sign(SignatureInput input) {
      return perform(epoch -> epoch.sign(input));
    }
  }
}
