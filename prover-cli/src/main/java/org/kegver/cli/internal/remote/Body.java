package org.kegver.cli.internal.remote;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Flow;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.kegver.protocols.sibling.failure.PeerException;

/**
 * An answer's body as it arrives. Java's own stream waits for ever on a peer that falls silent.
 * Reading throws {@link PeerException}, so that no caller mistakes it for a fault of a file.
 */
final class Body extends InputStream implements Flow.Subscriber<List<ByteBuffer>> {
  private record Part(List<ByteBuffer> buffers, boolean last, boolean broken) {}

  private final Peer peer;
  private final Duration timeout;
  private final BlockingQueue<Part> parts = new LinkedBlockingQueue<>();
  private volatile Flow.@Nullable Subscription subscription;
  private volatile boolean closed;
  private Part part = new Part(List.of(), false, false);

  Body(Peer peer, Duration timeout) {
    this.peer = peer;
    this.timeout = timeout;
  }

  /** All of it, which must arrive within one time-out. */
  byte[] whole(int limit) {
    long start = System.nanoTime();
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    byte[] buffer = new byte[1 << 14];
    try {
      for (int count; (count = read(buffer, 0, buffer.length)) >= 0; ) {
        all.write(buffer, 0, count);
        if (all.size() > limit) {
          throw peer.failure("sent an answer of more than " + (limit >> 20) + " MiB");
        }
        if (System.nanoTime() - start > timeout.toNanos()) {
          throw peer.lost("sent its answer too slowly");
        }
      }
      return all.toByteArray();
    } finally {
      close();
    }
  }

  @Override
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] target, int offset, int length) {
    while (length > 0) {
      for (ByteBuffer buffer : part.buffers()) {
        if (buffer.hasRemaining()) {
          int count = Math.min(length, buffer.remaining());
          buffer.get(target, offset, count);
          return count;
        }
      }
      if (part.broken()) {
        throw peer.lost("broke off its answer");
      }
      if (part.last()) {
        return -1;
      }
      part = next();
    }
    return 0;
  }

  private Part next() {
    try {
      Part next = parts.poll(timeout.toMillis(), TimeUnit.MILLISECONDS);
      if (next == null) {
        throw peer.lost("fell silent in the middle of its answer");
      }
      if (!next.last()) {
        Objects.requireNonNull(subscription).request(1);
      }
      return next;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw peer.failure("was left, as this command was interrupted");
    }
  }

  @Override
  public void close() {
    closed = true;
    Flow.Subscription source = subscription;
    if (source != null && !part.last()) {
      source.cancel();
    }
  }

  @Override
  public void onSubscribe(Flow.Subscription source) {
    subscription = source;
    if (closed) {
      source.cancel();
    } else {
      source.request(1);
    }
  }

  @Override
  public void onNext(List<ByteBuffer> buffers) {
    parts.add(new Part(buffers, false, false));
  }

  @Override
  public void onError(Throwable cause) {
    parts.add(new Part(List.of(), true, true));
  }

  @Override
  public void onComplete() {
    parts.add(new Part(List.of(), true, false));
  }
}
