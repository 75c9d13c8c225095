package org.kegver.protocols.internal.sharedkey.reshare;

import io.grpc.Deadline;
import io.grpc.Server;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.kegver.protocols.internal.sharedkey.ceremony.Ceremony;
import org.kegver.protocols.internal.sharedkey.channel.GrpcChannel;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.transport.message.Channel;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.protocols.internal.transport.tls.Rpc;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Text;

/** What an operator does in a server's folder to reshare its key. It locks the folder. */
public final class Resharing implements AutoCloseable {
  /**
   * Where and how long this server waits for the others.
   *
   * @param listen where to listen, if not at its address in the plan
   */
  public record Meeting(Optional<Address> listen, Duration waiting) {}

  /** The longest that a server which has switched stays to show the signatures. */
  private static final Duration LINGERING = Duration.ofSeconds(20);

  private static final long PAUSE_MILLIS = 300;

  private final SharedKeyFolder folder;
  private final EpochLock lock;
  private final EpochStore store;
  private final SignatureExchange exchange;

  /** Finishes a switch that was cut short. */
  public Resharing(SharedKeyFolder folder) {
    this.folder = folder;
    lock = EpochLock.exclusive(folder.path());
    try {
      store = new EpochStore(folder, FolderChanges.DIRECT);
    } catch (RuntimeException e) {
      lock.close();
      throw e;
    }
    exchange = new SignatureExchange(store);
  }

  /**
   * Takes part until this server has switched. It first tries to finish an earlier run of the plan,
   * and begins a new one only if some new server never stored its share.
   *
   * @param existing gives the password of the folder's shares, which the new share gets too
   * @param chosen gives the new share's password, if the folder's shares have none
   */
  public ResharingRecord run(
      ResharingPlan plan,
      Meeting meeting,
      Supplier<char[]> existing,
      Supplier<Optional<char[]>> chosen,
      Ceremony.Options options) {
    Approval approval = new Approval(store, plan);
    try {
      if (finished(plan).isPresent()) {
        if (Files.exists(folder.tlsKeyFile())) {
          repeat(plan, meeting, options.progress());
        }
        return finished(plan).orElseThrow();
      }
      Optional<ResharingRecord> earlier = inDoubt(plan);
      if (earlier.isPresent()) {
        settle(approval.identity(), earlier.orElseThrow(), meeting, options.progress());
      }
      if (finished(plan).isEmpty()) {
        meet(plan, approval.participant(existing, chosen), meeting, options);
      }
      return finished(plan).orElseThrow();
    } catch (PeerException e) {
      throw new PeerException(e.getMessage() + "; " + advice(plan));
    } catch (CheatingException e) {
      throw new CheatingException(e.culprits(), e.getMessage() + "; " + state(plan));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return finished(plan)
          .orElseThrow(
              () ->
                  new PeerException(
                      "the wait for the other servers was interrupted; " + advice(plan)));
    }
  }

  @Override
  public void close() {
    lock.close();
  }

  /** After a switch. A later run of the same plan may be the one that the others have completed. */
  private void repeat(ResharingPlan plan, Meeting meeting, Consumer<String> progress)
      throws InterruptedException {
    Optional<ResharingRecord> later = inDoubt(plan);
    if (later.isPresent()) {
      settle(folder.identity(), later.orElseThrow(), meeting, progress);
    }
    if (later.isEmpty() || inDoubt(plan).isPresent()) {
      settle(folder.identity(), finished(plan).orElseThrow(), meeting, progress);
    }
  }

  private void meet(
      ResharingPlan plan,
      ResharingCeremony.Participant own,
      Meeting meeting,
      Ceremony.Options options) {
    try (Channel channel =
        GrpcChannel.open(
            own.identity(),
            store.participants(plan),
            List.of(exchange.service()),
            meeting.listen(),
            meeting.waiting(),
            clause -> options.progress().accept(Text.sentence(clause)))) {
      new ResharingCeremony(channel, plan, store, options).run(own);
    } catch (PeerException | CheatingException e) {
      // Another server may have shown the missing signatures meanwhile.
      if (!store.switchIfDecided() || finished(plan).isEmpty()) {
        throw e;
      }
    }
    store.switchIfDecided();
  }

  /**
   * Trades an earlier run's signatures. Returns once this server has switched and shown them to the
   * others, or has heard that the run cannot be completed.
   */
  private void settle(
      PartyIdentity own, ResharingRecord run, Meeting meeting, Consumer<String> progress)
      throws InterruptedException {
    Map<PartyCertificate, Address> all = store.participants(run.plan());
    Address listen =
        meeting
            .listen()
            .orElseGet(() -> Objects.requireNonNull(all.get(own.certificate())).toListenOn());
    Server server =
        Rpc.start(
            Rpc.server(own, listen, all.keySet(), stranger -> {}).addService(exchange.service()),
            listen);
    try {
      if (run.isComplete() || collect(own, run, meeting.waiting(), progress)) {
        progress.accept("This server has switched; showing the signatures to any that was stopped");
        Deadline end = after(Collections.min(List.of(LINGERING, meeting.waiting())));
        while (!exchange.callPeers(own, run).absences().isEmpty() && !end.isExpired()) {
          Thread.sleep(PAUSE_MILLIS);
        }
      }
    } finally {
      // An answer that is on its way may be all that its receiver lacks.
      Rpc.awaitEnd(server.shutdown());
      Rpc.awaitEnd(server.shutdownNow());
    }
  }

  /** Whether the run has been completed. If not, a new server has denied storing its share. */
  private boolean collect(
      PartyIdentity own, ResharingRecord run, Duration waiting, Consumer<String> progress)
      throws InterruptedException {
    progress.accept("Asking the others how the last run ended");
    Deadline end = after(waiting);
    while (true) {
      SignatureExchange.Pass pass = exchange.callPeers(own, run);
      if (store.switchIfDecided() && finished(run.plan()).isPresent()) {
        return true;
      }
      if (pass.notStored()) {
        return false;
      }
      if (end.isExpired()) {
        throw new PeerException(
            "the last run's signatures did not all come in time"
                + pass.absences().stream()
                    .map(clause -> "; " + clause)
                    .collect(Collectors.joining()));
      }
      Thread.sleep(PAUSE_MILLIS);
    }
  }

  private Optional<ResharingRecord> finished(ResharingPlan plan) {
    return store.finished().filter(record -> record.plan().equals(plan));
  }

  private Optional<ResharingRecord> inDoubt(ResharingPlan plan) {
    return store.pending().stream()
        .map(EpochStore.Pending::record)
        .filter(record -> record.plan().equals(plan))
        .reduce((earlier, later) -> later);
  }

  private String state(ResharingPlan plan) {
    return inDoubt(plan)
        .map(
            record ->
                "this server is in doubt, and keeps every share until it hears that %s stored the new one"
                    .formatted(String.join(" and ", record.missing())))
        .orElse("nothing has changed on this server");
  }

  private String advice(ResharingPlan plan) {
    return state(plan)
        + ". On every server, stop `kegver shared serve` if it runs, and run the same command again";
  }

  private static Deadline after(Duration time) {
    return Deadline.after(time.toMillis(), TimeUnit.MILLISECONDS);
  }
}
