package org.kegver.protocols.sibling;

import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.protocols.internal.sharedkey.ceremony.Ceremony;
import org.kegver.protocols.internal.sharedkey.ceremony.FolderStore;
import org.kegver.protocols.internal.sharedkey.ceremony.HandOverLog;
import org.kegver.protocols.internal.sharedkey.ceremony.KeygenTerms;
import org.kegver.protocols.internal.sharedkey.channel.GrpcChannel;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.share.PublicKeyCodec;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.protocols.internal.transport.message.Channel;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.math.Arithmetic;

/** One server's part in making a key together with the other servers of its cluster. */
public final class SharedKeygen {
  /** What this server has when the key is made. */
  public enum Role {
    /** It has a share of the key. */
    SHARE_HOLDER,
    /** It has the whole key, which the other of two servers has handed over. */
    RECIPIENT,
    /** It has handed the key over, and has only a record of that. */
    CA
  }

  /**
   * What this server's operator chooses.
   *
   * @param waiting how long the others may take to start
   * @param timeout how long a server may take over one message
   * @param recipient the one of two servers that is to get the whole key
   */
  public record Options(
      @Nullable String listen,
      Duration waiting,
      Duration timeout,
      int threads,
      boolean semiHonest,
      @Nullable String recipient) {}

  /**
   * A finished run.
   *
   * @param file the share, the key or the record, as the role has it
   * @param runsStarted how many runs a CA has begun with the recipient; 0 in the other roles
   */
  public record Result(
      String keyHash,
      Path file,
      Path publicFile,
      int candidates,
      int rounds,
      long bytesSent,
      long runsStarted) {}

  private final SharedKeyFolder folder;
  private final Options options;
  private final Optional<Address> listen;
  private final PartyIdentity identity;
  private final Cluster cluster;
  private final KeygenTerms terms;
  private final SecureRandom random = new SecureRandom();

  /** Reads the folder and checks the options, and asks no server yet. */
  public SharedKeygen(Path folder, Options options) {
    this.folder = new SharedKeyFolder(folder);
    this.options = options;
    listen = Optional.ofNullable(options.listen()).map(Address::parse);
    identity = this.folder.identity();
    cluster = this.folder.cluster();
    cluster.indexOf(identity.certificate());
    terms = terms(cluster, options.semiHonest(), options.recipient());
  }

  /** Lets this process make keys of 512 and 1024 bits, which are too short for any real use. */
  public static void allowTestSizes() {
    System.setProperty(Cluster.TEST_SIZES, "true");
  }

  public ClusterSummary cluster() {
    return ClusterSummary.of(cluster);
  }

  public Role role() {
    return terms
        .recipient()
        .map(name -> name.equals(identity.name()) ? Role.RECIPIENT : Role.CA)
        .orElse(Role.SHARE_HOLDER);
  }

  /** Makes and stores the key. A folder that cannot take it fails before any server is asked. */
  public Result run(char @Nullable [] password, Clock clock, Consumer<String> progress) {
    if (role() == Role.SHARE_HOLDER) {
      FolderStore store = new FolderStore(folder, password, random);
      Ceremony.Outcome<SharedPublicKey> outcome = meet(part -> part.share(store), progress);
      return result(outcome, PublicKeyCodec.publicKeyInfo(outcome.result()), folder.shareFile(), 0);
    }
    if (role() == Role.RECIPIENT) {
      folder.requireRoomForKey(folder.keyFile());
      Ceremony.Outcome<Bytes> outcome =
          meet(part -> part.take(key -> folder.createKey(key, password, random)), progress);
      return result(outcome, outcome.result(), folder.keyFile(), 0);
    }
    HandOverLog log = new HandOverLog(folder, terms.recipient().orElseThrow(), clock);
    Ceremony.Outcome<Bytes> outcome = meet(part -> part.give(log), progress);
    return result(outcome, outcome.result(), log.file(), log.runs());
  }

  private <T> T meet(Function<Ceremony, T> part, Consumer<String> progress) {
    Optional<Parameters> own =
        cluster.servers().size() == 2 && !terms.semiHonest()
            ? Optional.of(folder.ownParameters(identity.name(), random, progress))
            : Optional.empty();
    Ceremony.Options choices =
        new Ceremony.Options(options.threads(), options.timeout(), random, progress, own);
    // The arithmetic's back end loads while the connections are made.
    new Thread(Arithmetic::current, "arithmetic").start();
    try (Channel channel =
        GrpcChannel.open(
            identity,
            cluster,
            listen,
            options.waiting(),
            clause -> progress.accept(Text.sentence(clause)))) {
      return part.apply(new Ceremony(channel, terms, choices));
    } finally {
      // Wait for the loading to end, since exiting during it would leave a temporary file.
      Arithmetic.current();
    }
  }

  private Result result(Ceremony.Outcome<?> run, Bytes publicKey, Path file, long runs) {
    return new Result(
        publicKey.sha256().hex(),
        file,
        folder.publicFile(),
        run.candidates(),
        run.rounds(),
        run.bytesSent(),
        runs);
  }

  private static KeygenTerms terms(
      Cluster cluster, boolean semiHonest, @Nullable String recipient) {
    int count = cluster.servers().size();
    if (count != 2 && (semiHonest || recipient != null)) {
      throw new InputException(
          (semiHonest ? "--semi-honest" : "--hand-over-to")
              + " is for a cluster of two servers, and this one has "
              + count);
    }
    if (semiHonest && recipient != null) {
      throw new InputException(
          "--hand-over-to cannot go with --semi-honest, which would assure the CA of nothing");
    }
    if (recipient != null && !cluster.names().contains(recipient)) {
      throw new InputException(
          "--hand-over-to takes "
              + String.join(" or ", cluster.names())
              + ", not "
              + Text.quote(recipient));
    }
    return new KeygenTerms(
        cluster.fingerprint(),
        cluster.bits(),
        cluster.quorum().threshold(),
        semiHonest,
        Optional.ofNullable(recipient));
  }
}
