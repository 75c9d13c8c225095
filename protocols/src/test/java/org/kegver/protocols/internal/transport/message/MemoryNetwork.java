package org.kegver.protocols.internal.transport.message;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;

/** Channels within one JVM, with a wire that can change, repeat, drop or delay any message. */
public final class MemoryNetwork {
  private static final List<String> NAMES =
      List.of("alpha", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel", "india");

  /** What arrives in place of the numbered message between two parties. */
  public interface Wire {
    Wire FAITHFUL = (sender, receiver, number, message) -> List.of(message);

    List<Bytes> carry(int sender, int receiver, int number, Bytes message);
  }

  /** How one party ended. */
  public record Ending<T>(T value, RuntimeException failure) {}

  private final int size;
  private final Wire wire;
  private final Map<List<Integer>, BlockingQueue<Optional<Bytes>>> queues =
      new ConcurrentHashMap<>();

  public MemoryNetwork(int size, Wire wire) {
    this.size = size;
    this.wire = wire;
  }

  /** Runs each party on a thread of its own, and closes its channel afterwards. */
  public <T> List<Ending<T>> run(Function<Channel, T> party) {
    List<CompletableFuture<Ending<T>>> running = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      Channel channel = new End(i);
      running.add(
          CompletableFuture.supplyAsync(
              () -> end(party, channel), task -> new Thread(task).start()));
    }
    return running.stream().map(CompletableFuture::join).toList();
  }

  private static <T> Ending<T> end(Function<Channel, T> party, Channel channel) {
    try (channel) {
      return new Ending<>(party.apply(channel), null);
    } catch (RuntimeException e) {
      return new Ending<>(null, e);
    }
  }

  private BlockingQueue<Optional<Bytes>> queue(int sender, int receiver) {
    return queues.computeIfAbsent(List.of(sender, receiver), key -> new LinkedBlockingQueue<>());
  }

  private final class End implements Channel {
    private final int self;
    private final int[] sent = new int[size];

    End(int self) {
      this.self = self;
    }

    @Override
    public List<String> names() {
      return NAMES.subList(0, size);
    }

    @Override
    public int self() {
      return self;
    }

    @Override
    public void send(int peer, Bytes message) {
      assertThat(message.length()).isLessThanOrEqualTo(MESSAGE_BYTES);
      wire.carry(self, peer, sent[peer]++, message)
          .forEach(arriving -> queue(self, peer).add(Optional.of(arriving)));
    }

    @Override
    public Bytes receive(int peer, Duration patience) {
      try {
        Optional<Bytes> next = queue(peer, self).poll(patience.toNanos(), TimeUnit.NANOSECONDS);
        if (next == null) {
          throw new PeerException(names().get(peer) + " sent nothing in time");
        }
        if (next.isEmpty()) {
          queue(peer, self).add(next);
          throw new PeerException(names().get(peer) + " closed the connection");
        }
        return next.orElseThrow();
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public void close() {
      IntStream.range(0, size).forEach(peer -> queue(self, peer).add(Optional.empty()));
    }
  }
}
