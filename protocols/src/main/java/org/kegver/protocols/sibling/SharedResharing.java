package org.kegver.protocols.sibling;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.ceremony.Ceremony;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.reshare.Resharing;
import org.kegver.protocols.internal.sharedkey.reshare.ResharingCodec;
import org.kegver.protocols.internal.sharedkey.reshare.ResharingPlan;
import org.kegver.protocols.internal.sharedkey.reshare.ResharingRecord;
import org.kegver.protocols.internal.sharedkey.share.ShareCodec;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.io.BoundedReads;

/** The plan of a resharing, and one server's part in carrying it out. */
public final class SharedResharing {
  /**
   * What this server's operator chooses.
   *
   * @param approved the plan's fingerprint, as the operators have compared it
   * @param waiting how long the others may take to start
   * @param timeout how long a server may take over one message
   */
  public record Options(
      String approved, @Nullable String listen, Duration waiting, Duration timeout, int threads) {}

  /**
   * The record of a run.
   *
   * @param key the new epoch
   * @param missing the new servers whose signatures it lacks
   */
  public record Stored(SharedResharing plan, SharedKeySummary key, List<String> missing) {}

  /**
   * A completed resharing.
   *
   * @param key the new epoch
   * @param share this server's new share, unless it has left
   */
  public record Result(SharedKeySummary key, Optional<Path> share, boolean encrypted) {}

  private final ResharingPlan plan;

  SharedResharing(ResharingPlan plan) {
    this.plan = plan;
  }

  /** Reads a plan's file in any form. */
  public static SharedResharing read(byte[] file) throws FormatException {
    return new SharedResharing(ResharingCodec.readPlan(file));
  }

  public static Stored ofRecord(Bytes der) throws FormatException {
    ResharingRecord record = ResharingCodec.decodeRecord(der);
    return new Stored(
        new SharedResharing(record.plan()), SharedKeySummary.of(record.key()), record.missing());
  }

  public String pem() {
    return ResharingCodec.pem(plan);
  }

  public String fingerprint() {
    return plan.fingerprint().hex();
  }

  public SharedKeySummary oldKey() {
    return SharedKeySummary.of(plan.key());
  }

  public ClusterSummary newCluster() {
    return ClusterSummary.of(plan.to());
  }

  public List<String> dealers() {
    return plan.dealers();
  }

  /** What an operator should know before approving, in whole sentences. */
  public List<String> warnings() {
    return Stream.concat(survivingShares().stream(), noSpareServer().stream()).toList();
  }

  private Optional<String> noSpareServer() {
    int servers = plan.to().servers().size();
    return plan.to().threshold() < servers
        ? Optional.empty()
        : Optional.of(
            "The key will need all %s servers. If one loses its share and has no backup, the key is lost for good, since no resharing can then replace it."
                .formatted(servers));
  }

  /** A warning, if some old servers do not deal, so that their shares may outlive the resharing. */
  private Optional<String> survivingShares() {
    List<String> absent =
        plan.key().servers().stream().filter(name -> !dealers().contains(name)).toList();
    if (absent.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        "Not dealing: %s. Nothing revokes an old share, and any %s old shares remain the key.%s"
            .formatted(
                String.join(", ", absent),
                plan.key().threshold(),
                absent.size() < plan.key().threshold()
                    ? ""
                    : " These alone are enough, so unless they are erased, only a new key helps."));
  }

  /**
   * Takes part in one run, or finishes an earlier one. The folder is checked before any new run.
   *
   * @param existing gives the password of the folder's share, which the new share gets too
   * @param chosen gives the new share's password, if the folder has no encrypted share
   */
  public Result run(
      Path folder,
      Options options,
      Supplier<char[]> existing,
      Supplier<Optional<char[]>> chosen,
      Consumer<String> progress) {
    String approved = options.approved().replaceAll("[\\s:]", "");
    if (approved.equalsIgnoreCase(newCluster().fingerprint())) {
      throw new InputException(
          "--approve has the plan's value \"New cluster\", which is for clients; compare and give its value \"Fingerprint\"");
    }
    if (!approved.equalsIgnoreCase(fingerprint())) {
      throw new InputException(
          "--approve is not the fingerprint of this plan; unless you mistyped it, the plan is not the one that was agreed on");
    }
    Resharing.Meeting meeting =
        new Resharing.Meeting(
            Optional.ofNullable(options.listen()).map(Address::parse), options.waiting());
    Ceremony.Options choices =
        new Ceremony.Options(
            options.threads(), options.timeout(), new SecureRandom(), progress, Optional.empty());
    SharedKeyFolder own = new SharedKeyFolder(folder);
    try (Resharing resharing = new Resharing(own)) {
      ResharingRecord record = resharing.run(plan, meeting, existing, chosen, choices);
      Optional<Path> share = Optional.of(own.shareFile()).filter(Files::exists);
      return new Result(
          SharedKeySummary.of(record.key()),
          share,
          share.isPresent() && BoundedReads.read(own.shareFile(), ShareCodec::read).encrypted());
    }
  }
}
