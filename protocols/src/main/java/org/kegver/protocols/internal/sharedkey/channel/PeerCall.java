package org.kegver.protocols.internal.sharedkey.channel;

import io.grpc.Deadline;
import io.grpc.Status;
import io.grpc.stub.CallStreamObserver;
import io.grpc.stub.ClientCallStreamObserver;
import io.grpc.stub.ClientResponseObserver;
import io.grpc.stub.ServerCallStreamObserver;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.kegver.protocols.internal.transport.message.Channel;
import org.kegver.protocols.internal.transport.tls.CallFailures;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;

/**
 * One call between two servers, with a bounded queue each way.
 *
 * <p>Both may dial, so a pair may have several calls at first. The follower greets on each, and the
 * leader, whose name comes first, greets back on the one that they will use. To close, a server
 * sends END after its last message. Its peer hangs up on reading that, which shows that all
 * arrived.
 */
final class PeerCall implements ClientResponseObserver<Bytes, Bytes> {
  private final boolean leader;
  private final Predicate<PeerCall> adopt;
  private final Deque<ChannelFrame> outgoing = new ArrayDeque<>();
  private final Deque<Bytes> incoming = new ArrayDeque<>();

  /** This end of the call, which gRPC hands over before anything is sent or received. */
  @SuppressWarnings("NullAway.Init")
  private CallStreamObserver<Bytes> callEnd;

  private boolean joined;
  private boolean used;
  private boolean closing;
  private boolean pumping;

  /** Why the link ended, as a clause to follow the peer's name, or null while it is open. */
  private volatile @Nullable String over;

  /** Whether the link ended before the peer sent anything on it, so that it can be replaced. */
  private volatile boolean spent;

  /** {@code adopt} is asked once, after the peer's greeting, whether this link is wanted. */
  PeerCall(boolean leader, Predicate<PeerCall> adopt) {
    this.leader = leader;
    this.adopt = adopt;
  }

  /** Takes the end of a call that this server dials. */
  @Override
  public synchronized void beforeStart(ClientCallStreamObserver<Bytes> dialled) {
    callEnd = dialled;
    dialled.disableAutoRequestWithInitial(0);
    dialled.setOnReadyHandler(this::pump);
  }

  /** Takes the end of a call that the peer has dialled. */
  synchronized void accept(ServerCallStreamObserver<Bytes> accepted) {
    callEnd = accepted;
    accepted.disableAutoRequest();
    accepted.setOnReadyHandler(this::pump);
    accepted.setOnCancelHandler(this::onCompleted);
    accepted.setOnCloseHandler(this::onCompleted);
  }

  synchronized void start() {
    if (over == null) {
      if (!leader) {
        outgoing.add(ChannelFrame.HELLO);
      }
      callEnd.request(1);
      pump();
    }
  }

  synchronized void send(Bytes message) {
    if (over != null || closing) {
      return;
    }
    if (outgoing.size() >= Channel.BACKLOG) {
      end("does not read what it is sent");
      return;
    }
    outgoing.add(new ChannelFrame(ChannelFrame.Kind.DATA, message));
    pump();
  }

  synchronized Bytes receive(String peer, Duration patience) throws InterruptedException {
    await(
        () -> !incoming.isEmpty() || over != null || closing,
        Deadline.after(patience.toMillis(), TimeUnit.MILLISECONDS));
    if (closing) {
      throw new PeerException("the link to " + peer + " was closed on this side");
    }
    Bytes message = incoming.poll();
    if (message == null) {
      throw new PeerException(
          peer + " " + (over != null ? over : "sent nothing for " + words(patience)));
    }
    if (over == null) {
      callEnd.request(1);
    }
    return message;
  }

  /** Queues END behind the pending messages, and discards all further incoming messages. */
  synchronized void beginClosing() {
    closing = true;
    incoming.clear();
    notifyAll();
    if (over == null) {
      outgoing.add(ChannelFrame.END);
      callEnd.request(Integer.MAX_VALUE);
      pump();
    }
  }

  synchronized void awaitEnd(Deadline deadline) throws InterruptedException {
    await(() -> over != null, deadline);
  }

  static String words(Duration time) {
    return time.toMillisPart() == 0 ? time.toSeconds() + " s" : time.toMillis() + " ms";
  }

  boolean isSpent() {
    return spent;
  }

  Optional<String> cause() {
    return Optional.ofNullable(over);
  }

  synchronized void end(String cause) {
    if (over == null) {
      over = cause;
      spent = !used;
      outgoing.clear();
      notifyAll();
      callEnd.onError(Status.CANCELLED.asException());
    }
  }

  @Override
  public synchronized void onNext(Bytes message) {
    ChannelFrame frame = ChannelFrame.decode(message).orElse(null);
    if (over != null) {
      return;
    }
    if (frame == null || joined == (frame.kind() == ChannelFrame.Kind.HELLO)) {
      end("sent something that is not a message of KEGVER's");
    } else if (!joined) {
      join();
    } else if (frame.kind() == ChannelFrame.Kind.END) {
      used = true;
      end("has stopped and closed the connection");
    } else if (!closing) {
      used = true;
      incoming.add(frame.data());
    }
    notifyAll();
  }

  @Override
  public void onCompleted() {
    end(CallFailures.cause(Status.CANCELLED));
  }

  @Override
  public void onError(Throwable failure) {
    Status status = Status.fromThrowable(failure);
    end(
        status.getCode() == Status.Code.RESOURCE_EXHAUSTED
            ? "broke off the connection: a message was too long"
            : CallFailures.cause(status));
  }

  private void join() {
    if (!adopt.test(this)) {
      end("has another connection to this server");
      return;
    }
    joined = true;
    if (leader) {
      outgoing.add(ChannelFrame.HELLO);
    }
    // Request one more than the backlog, so that END still arrives when the backlog is full.
    callEnd.request(Channel.BACKLOG + 1);
    pump();
  }

  /** Sends queued frames only while gRPC is ready, since gRPC would buffer without limit. */
  private synchronized void pump() {
    // gRPC may call back from within a send.
    if (pumping) {
      return;
    }
    pumping = true;
    try {
      while (!outgoing.isEmpty() && callEnd.isReady()) {
        callEnd.onNext(outgoing.remove().encode());
      }
    } finally {
      pumping = false;
    }
  }

  private synchronized void await(BooleanSupplier condition, Deadline deadline)
      throws InterruptedException {
    while (!condition.getAsBoolean() && !deadline.isExpired()) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline.timeRemaining(TimeUnit.NANOSECONDS));
    }
  }
}
