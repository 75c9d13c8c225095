package org.kegver.protocols.internal.sharedkey.reshare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.ceremony.Ceremony;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.reshare.Fleet.Conduct;
import org.kegver.protocols.internal.sharedkey.threshold.ShareHolder;
import org.kegver.protocols.internal.transport.message.MemoryNetwork;
import org.kegver.protocols.sibling.SharedKeyClient;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;

/**
 * Runs that break off. Both the old and the new cluster need every server, so one lost share is the
 * lost key: alpha stays, bravo leaves and charlie joins.
 */
@Timeout(300)
@ExtendWith(TestSizes.class)
class InterruptedResharingTest {
  private static final List<String> NAMES = List.of("alpha", "bravo", "charlie");
  private static final List<String> DEALERS = List.of("alpha", "bravo");

  /** These touch no disk, so one kill in each round will do: after one peer has its message. */
  private static final int EARLY_MESSAGES = 24;

  @TempDir Path root;
  private Fleet fleet;
  private ResharingPlan plan;
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @BeforeEach
  void deal() throws IOException {
    fleet = Fleet.dealt(root.resolve("start"), 2, "alpha", "bravo");
    plan = fleet.plan(DEALERS, 2, "alpha", "charlie");
  }

  @AfterEach
  void stop() throws InterruptedException {
    threads.shutdownNow();
    threads.awaitTermination(1, TimeUnit.MINUTES);
  }

  /** The second run is the real one, on loopback, once for each state that the kills lead to. */
  @Test
  @Tag("slow")
  void anyServerCanBeKilledAtAnyStepAndASecondRunFinishes() throws Exception {
    Set<List<String>> states = new HashSet<>();
    for (String victim : NAMES) {
      int step = 1;
      while (true) {
        Fleet copy = fleet.copyTo(root.resolve(victim + step));
        Map<String, RuntimeException> failures = copy.run(plan, Conduct.killed(victim, step));
        step += step < EARLY_MESSAGES ? 2 : 1;
        if (failures.isEmpty()) {
          break;
        }
        assertThat(failures.remove(victim)).isInstanceOf(Fleet.Killed.class);
        assertThat(failures.values()).allMatch(PeerException.class::isInstance);
        assertThat(copy.shares(NAMES).values()).as(victim + " at " + step).anyMatch(Fleet::canSign);
        if (states.add(NAMES.stream().map(name -> state(copy, name)).toList())) {
          runAgain(copy);
          copy.assertSwitched(plan);
        } else if (failures.isEmpty() && copy.store(victim).finished().isPresent()) {
          copy.assertSwitched(plan);
        }
      }
      assertThat(step).isGreaterThan(35);
    }
    assertThat(states).hasSizeGreaterThan(6);
  }

  @Test
  void aServerInDoubtAnswersBothEpochsUntilAFinishedOneShowsTheSignatures() throws Exception {
    fleet = Fleet.dealt(root.resolve("three"), 2, "alpha", "bravo", "charlie");
    plan = fleet.plan(NAMES, 2, "alpha", "bravo", "charlie");
    assertThat(fleet.run(plan, Conduct.on(withheldByCharlie()))).containsOnlyKeys("alpha", "bravo");
    Path updated = new Fleet(fleet.folder("web").path()).copyTo(root.resolve("updated")).root;
    for (String file : List.of("cluster.conf", "shared-public.pem")) {
      Files.write(updated.resolve(file), Files.readAllBytes(fleet.root.resolve("charlie/" + file)));
    }
    serve("alpha").acquire();
    Semaphore bravo = serve("bravo");
    bravo.acquire();
    Bytes signature = sign(fleet.folder("web").path());
    assertThat(sign(updated)).isEqualTo(signature);
    assertThat(fleet.share("bravo").key()).isEqualTo(plan.key());
    assertThatThrownBy(() -> new Resharing(fleet.folder("alpha")))
        .hasMessageContaining("is running in this folder");

    serve("charlie").acquire();
    bravo.acquire();
    assertThat(fleet.share("bravo").key()).isEqualTo(fleet.share("charlie").key());
    assertThat(fleet.folder("bravo").path().resolve("pending-1")).doesNotExist();
    assertThat(sign(updated)).isEqualTo(signature);

    // A server gets past the handshake for the signatures, but is still no client.
    Path thief = new Fleet(fleet.folder("bravo").path()).copyTo(root.resolve("thief")).root;
    new SharedKeyFolder(thief).changeClients(List.of(), List.of(plan.to().servers().get(1)));
    assertThatThrownBy(() -> sign(thief)).hasMessageContaining("0 answered");
    try (SharedKeyClient key = new SharedKeyClient(thief, Duration.ofMinutes(1), warning -> {})) {
      assertThat(key.probe(Duration.ofMinutes(1)).answering()).isZero();
    }
  }

  @Test
  void aLaterResharingEndsTheDoubtAboutAServerThatNeverComesBack() throws IOException {
    fleet.run(plan, Conduct.on(Fleet.losingSignaturesTo(0, 1)));
    assertThat(fleet.shares(DEALERS)).hasSize(2);
    fleet.reshare(fleet.plan(DEALERS, 2, "alpha", "delta"));
  }

  @Test
  void anEarlierRunThatCompletesLateLeavesTheShareOfALaterOne() {
    Conduct lossy = Conduct.on(Fleet.losingSignaturesTo(0, 1, 2));
    fleet.run(plan, lossy);
    fleet.run(plan, lossy);
    List<EpochStore.Pending> shown = fleet.store("charlie").pending();
    EpochStore alpha = fleet.store("alpha");
    for (EpochStore.Pending run : shown) {
      assertThat(alpha.switchIfDecided()).isFalse();
      alpha.merge(run.record().statement().sha256(), run.record().signatures());
      assertThat(alpha.switchIfDecided()).isTrue();
      assertThat(fleet.share("alpha").key()).isEqualTo(run.record().key());
    }
    assertThat(shown).hasSize(2);
  }

  @Test
  void aServerThatSwitchedToAnEarlierRunEndsAtTheLaterOneOfTheOthers() throws Exception {
    Conduct lossy = Conduct.on(Fleet.losingSignaturesTo(0, 1, 2));
    fleet.run(plan, lossy);
    fleet.run(plan, lossy);
    ResharingRecord later = fleet.store("alpha").pending().get(1).record();
    ResharingRecord earlier = fleet.store("charlie").pending().get(0).record();
    fleet.store("alpha").merge(earlier.statement().sha256(), earlier.signatures());
    fleet.store("charlie").merge(later.statement().sha256(), later.signatures());

    runAgain(fleet);
    assertThat(fleet.folder("alpha").publicKey()).isEqualTo(later.key());
    fleet.assertSwitched(plan);
  }

  @Test
  void signaturesOfAnotherRunOrServerDecideNothing() {
    Conduct lossy = Conduct.on(Fleet.losingSignaturesTo(0, 1, 2));
    fleet.run(plan, lossy);
    fleet.run(plan, lossy);
    EpochStore alpha = fleet.store("alpha");
    ResharingRecord own = alpha.pending().get(1).record();
    Bytes hash = own.statement().sha256();
    alpha.merge(hash, fleet.store("charlie").pending().get(0).record().signatures());
    alpha.merge(hash, Collections.nCopies(2, own.signatures().get(0)));
    assertThat(alpha.isDecided()).isFalse();
  }

  @Test
  void aShareThatDoesNotReadBackIsNotSignedFor() {
    fleet.run(plan, Conduct.on(Fleet.losingSignaturesTo(0, 1, 2)));
    EpochStore.Pending run = fleet.store("alpha").pending().get(0);
    assertThatThrownBy(
            () ->
                fleet.store("alpha").add(run.record(), run.folder().identity(), "", read -> false))
        .hasMessageContaining("does not read back");
    assertThat(fleet.store("alpha").pending()).hasSize(1);
  }

  @Test
  void aNewShareThatWasDamagedInDoubtDoesNotReplaceTheOldOne() throws IOException {
    fleet.run(plan, Conduct.on(Fleet.losingSignaturesTo(0)));
    EpochStore alpha = fleet.store("alpha");
    Files.writeString(alpha.pending().get(0).folder().shareFile(), "damaged");
    ResharingRecord complete = fleet.store("charlie").finished().orElseThrow();
    alpha.merge(complete.statement().sha256(), complete.signatures());
    assertThatThrownBy(alpha::switchIfDecided).isInstanceOf(InputException.class);
    assertThat(fleet.share("alpha").key()).isEqualTo(plan.key());
  }

  private static MemoryNetwork.Wire withheldByCharlie() {
    return (sender, receiver, number, message) ->
        (sender == 2 ? Fleet.losingSignaturesTo(0, 1) : MemoryNetwork.Wire.FAITHFUL)
            .carry(sender, receiver, number, message);
  }

  private static String state(Fleet fleet, String name) {
    EpochStore store = fleet.store(name);
    return store.finished().isPresent()
        + " "
        + store.pending().stream().map(run -> run.record().missing()).toList();
  }

  /**
   * Runs the command on every server, and does not wait for those that linger after their switch.
   */
  private void runAgain(Fleet copy) throws Exception {
    ExecutorService commands = Executors.newCachedThreadPool();
    CountDownLatch switched = new CountDownLatch(NAMES.size());
    List<Future<ResharingRecord>> results = new ArrayList<>();
    for (String name : NAMES) {
      Runnable once = new FutureTask<>(switched::countDown, null);
      Consumer<String> progress =
          line -> {
            if (line.startsWith("This server has switched")) {
              once.run();
            }
          };
      Ceremony.Options options =
          new Ceremony.Options(
              1, Duration.ofMinutes(1), new SecureRandom(), progress, Optional.empty());
      Resharing.Meeting meeting = new Resharing.Meeting(Optional.empty(), Duration.ofMinutes(1));
      results.add(
          commands.submit(
              () -> {
                try (Resharing resharing = new Resharing(copy.folder(name))) {
                  return resharing.run(plan, meeting, () -> null, Optional::empty, options);
                } finally {
                  once.run();
                }
              }));
    }
    switched.await();
    commands.shutdownNow();
    for (Future<ResharingRecord> result : results) {
      assertThat(result.get().isComplete()).isTrue();
    }
  }

  /** The result gets a permit each time that the server begins to listen. */
  private Semaphore serve(String name) {
    Semaphore starts = new Semaphore(0);
    ShareHolder.Options options =
        new ShareHolder.Options(root.resolve(name + ".log"), false, Clock.systemUTC(), line -> {});
    EpochServer server = new EpochServer(fleet.folder(name), Optional.empty(), () -> null, options);
    threads.submit(
        () -> {
          server.serve(epoch -> starts.release());
          return null;
        });
    return starts;
  }

  private static Bytes sign(Path client) {
    try (SharedKeyClient key = new SharedKeyClient(client, Duration.ofMinutes(1), warning -> {})) {
      return key.sign(new SharedKeyClient.Padding("sha256", false), Bytes.EMPTY);
    }
  }
}
