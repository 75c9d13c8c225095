package org.kegver.protocols.internal.sharedkey.reshare;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kegver.Seeded;
import org.kegver.protocols.internal.sharedkey.ceremony.Ceremony;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.cluster.Clusters;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.run.Conversation;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.sharedkey.share.PublicKeyCodec;
import org.kegver.protocols.internal.sharedkey.share.Samples;
import org.kegver.protocols.internal.sharedkey.share.ShareCodec;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.protocols.internal.transport.message.Channel;
import org.kegver.protocols.internal.transport.message.MemoryNetwork;
import org.kegver.protocols.internal.transport.message.MemoryNetwork.Ending;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.format.FileKind;

/** The folders of a shared key's servers and of its client, and resharings among them in memory. */
final class Fleet {
  static final int BITS = 512;

  /** What a killed server's thread ends with. */
  static final class Killed extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  /** How one server departs from an honest, undisturbed run. */
  record Conduct(
      String server,
      UnaryOperator<Conversation> talk,
      Redealing.Splitter splitter,
      Runnable beforeEachStep,
      MemoryNetwork.Wire wire) {
    static final Conduct HONEST = killed("", 0);

    /** Kills the server before its nth message or change on the disk, counting from 0. */
    static Conduct killed(String server, int step) {
      AtomicInteger steps = new AtomicInteger();
      Runnable fuse =
          () -> {
            if (steps.getAndIncrement() >= step) {
              throw new Killed();
            }
          };
      return new Conduct(
          server, talk -> talk, Redealing.Splitter.HONEST, fuse, MemoryNetwork.Wire.FAITHFUL);
    }

    static Conduct cheating(
        String server, UnaryOperator<Conversation> talk, Redealing.Splitter splitter) {
      return new Conduct(server, talk, splitter, () -> {}, MemoryNetwork.Wire.FAITHFUL);
    }

    static Conduct on(MemoryNetwork.Wire wire) {
      return new Conduct("", talk -> talk, Redealing.Splitter.HONEST, () -> {}, wire);
    }
  }

  private static final Map<List<Object>, List<KeyShare>> DEALT = new ConcurrentHashMap<>();

  private final Map<String, Integer> runs = new ConcurrentHashMap<>();
  final Path root;
  char[] password;

  Fleet(Path root) {
    this.root = root;
  }

  /** Leaves the folders as generation would, with the client "web". */
  static Fleet dealt(Path root, int threshold, String... names) throws IOException {
    Fleet fleet = new Fleet(root);
    List<KeyShare> shares =
        DEALT.computeIfAbsent(
            List.of(threshold, List.of(names)),
            key -> Samples.deal(BITS, threshold, List.of(names)));
    fleet.folder("web").create(Clusters.client("web"));
    Stream.of(names).forEach(name -> fleet.folder(name).create(Clusters.server(name)));
    Cluster cluster =
        Cluster.of(
            Stream.of(names).map(name -> fleet.folder(name).identity().certificate()).toList(),
            List.of(fleet.folder("web").identity().certificate()),
            threshold,
            BITS);
    for (KeyShare share : shares) {
      Files.writeString(
          fleet.folder(share.name()).shareFile(), ShareCodec.pem(share, null, new SecureRandom()));
    }
    for (String name : Stream.concat(Stream.of(names), Stream.of("web")).toList()) {
      fleet.folder(name).create(cluster);
      Files.writeString(
          fleet.folder(name).sharedPublicFile(), PublicKeyCodec.pem(shares.get(0).key()));
    }
    return fleet;
  }

  Fleet copyTo(Path other) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.toList()) {
        Files.copy(file, other.resolve(root.relativize(file).toString()));
      }
    }
    return new Fleet(other);
  }

  SharedKeyFolder folder(String name) {
    return new SharedKeyFolder(root.resolve(name));
  }

  EpochStore store(String name) {
    return new EpochStore(folder(name), FolderChanges.DIRECT);
  }

  KeyShare share(String name) {
    return folder(name).share(() -> password);
  }

  /** The first dealer plans. Each new server that has no fresh key yet makes one. */
  ResharingPlan plan(List<String> dealers, int threshold, String... names) {
    List<PartyCertificate> servers = new ArrayList<>();
    for (String name : names) {
      SharedKeyFolder folder = folder(name);
      if (Files.notExists(folder.path())) {
        folder.create(Clusters.server(name));
      } else if (Files.exists(folder.shareFile()) && Files.notExists(folder.next().path())) {
        new Planning(folder).newKey(Optional.empty(), Clock.systemUTC(), new SecureRandom());
      }
      servers.add(
          (Files.exists(folder.next().path()) ? folder.next() : folder).identity().certificate());
    }
    return new Planning(folder(dealers.get(0))).plan(servers, Optional.of(threshold), dealers);
  }

  static List<String> participants(ResharingPlan plan) {
    return Stream.concat(plan.dealers().stream(), plan.to().names().stream())
        .distinct()
        .sorted()
        .toList();
  }

  /** One run and its switch. Gives each server's failure, by name. */
  Map<String, RuntimeException> run(ResharingPlan plan, Conduct conduct) {
    return run(participants(plan), name -> plan, conduct);
  }

  Map<String, RuntimeException> run(
      List<String> names, Function<String, ResharingPlan> approved, Conduct conduct) {
    List<Ending<Boolean>> endings =
        new MemoryNetwork(names.size(), conduct.wire())
            .run(
                channel -> {
                  String name = names.get(channel.self());
                  ResharingPlan plan = approved.apply(name);
                  boolean odd = name.equals(conduct.server());
                  Runnable step = odd ? conduct.beforeEachStep() : () -> {};
                  EpochStore store = new EpochStore(folder(name), new FolderChanges(step));
                  new ResharingCeremony(new Named(channel, names, step), plan, store, options(name))
                      .run(
                          new Approval(store, plan).participant(() -> password, Optional::empty),
                          odd ? conduct.talk() : talk -> talk,
                          odd ? conduct.splitter() : Redealing.Splitter.HONEST);
                  return store.switchIfDecided();
                });
    Map<String, RuntimeException> failures = new TreeMap<>();
    for (int i = 0; i < names.size(); i++) {
      if (endings.get(i).failure() != null) {
        failures.put(names.get(i), endings.get(i).failure());
      }
    }
    return failures;
  }

  void reshare(ResharingPlan plan) {
    assertThat(run(plan, Conduct.HONEST)).isEmpty();
    assertSwitched(plan);
  }

  /** A wire that loses the signatures for stored shares on their way to these receivers. */
  static MemoryNetwork.Wire losingSignaturesTo(Integer... receivers) {
    return (sender, receiver, number, message) ->
        isSignature(number) && List.of(receivers).contains(receiver)
            ? List.of(new MessageWriter().fixed(message.slice(0, 36)).small(2).toBytes())
            : List.of(message);
  }

  /** Whether the message with this number on its link is a run's last. */
  static boolean isSignature(int number) {
    return number == 14;
  }

  /** Each server's randomness is seeded, and differs from run to run. */
  Ceremony.Options options(String name) {
    SecureRandom random = Seeded.random(name + " " + runs.merge(name, 1, Integer::sum));
    return new Ceremony.Options(1, Duration.ofMinutes(1), random, line -> {}, Optional.empty());
  }

  /** Every share that the servers could serve after a restart, by epoch. */
  Map<SharedPublicKey, List<KeyShare>> shares(List<String> names) {
    List<SharedKeyFolder> folders = new ArrayList<>();
    for (String name : names) {
      store(name).pending().forEach(run -> folders.add(run.folder()));
      folders.add(folder(name));
    }
    return folders.stream()
        .filter(folder -> Files.exists(folder.shareFile()))
        .peek(SharedKeyFolder::identity)
        .map(folder -> folder.share(() -> password))
        .collect(Collectors.groupingBy(KeyShare::key));
  }

  /** The sum of the pieces, each from the first share that has it. */
  static BigInteger exponent(List<KeyShare> shares) {
    Map<Integer, BigInteger> pieces = new HashMap<>();
    for (KeyShare share : shares) {
      List<Integer> held = share.key().quorum().piecesOf(share.server());
      held.forEach(piece -> pieces.putIfAbsent(piece, share.pieces().get(held.indexOf(piece))));
    }
    return pieces.values().stream().reduce(BigInteger.ZERO, BigInteger::add);
  }

  static boolean canSign(List<KeyShare> shares) {
    SharedPublicKey key = shares.get(0).key();
    return BigInteger.TWO
        .modPow(exponent(shares).multiply(key.e()), key.n())
        .equals(BigInteger.TWO);
  }

  /** The new servers have the key, and nothing of the old epoch or of the run is left over. */
  void assertSwitched(ResharingPlan plan) {
    Map<SharedPublicKey, List<KeyShare>> shares = shares(participants(plan));
    assertThat(shares).hasSize(1).doesNotContainKey(plan.key());
    List<KeyShare> all = shares.values().iterator().next();
    assertThat(all).extracting(KeyShare::name).isEqualTo(plan.to().names());
    assertThat(canSign(all.subList(0, plan.to().threshold()))).isTrue();
    assertThat(canSign(all.subList(1, plan.to().threshold()))).isFalse();
    for (PartyCertificate server : plan.to().servers()) {
      SharedKeyFolder folder = folder(server.name());
      assertThat(folder.identity().certificate()).isEqualTo(server);
      assertThat(folder.cluster().fingerprint()).isEqualTo(plan.to().fingerprint());
      assertThat(folder.publicKey()).isEqualTo(all.get(0).key());
      assertThat(folder.publicFile())
          .hasContent(FileKind.PUBLIC_KEY.pem(PublicKeyCodec.publicKeyInfo(plan.key())));
    }
    plan.leaving().forEach(left -> assertThat(folder(left.name()).tlsKeyFile()).doesNotExist());
    for (String name : participants(plan)) {
      assertThat(folder(name).path().toFile().listFiles(File::isDirectory)).isEmpty();
    }
  }

  private record Named(Channel channel, List<String> names, Runnable beforeSend)
      implements Channel {
    @Override
    public int self() {
      return channel.self();
    }

    @Override
    public void send(int peer, Bytes message) {
      beforeSend.run();
      channel.send(peer, message);
    }

    @Override
    public Bytes receive(int peer, Duration patience) {
      return channel.receive(peer, patience);
    }

    @Override
    public void close() {
      channel.close();
    }
  }
}
