package org.kegver.client.sibling;

import com.github.mizosoft.methanol.MoreBodyHandlers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import org.kegver.client.sibling.ServiceException.Failed.Kind;

/**
 * An answer's body as it arrives. Reading throws {@link ServiceException.Failed}, so that no caller
 * mistakes a lost connection for a fault of a file.
 */
final class AnswerStream extends InputStream {
  private final ServiceAddress service;
  private final InputStream body;

  AnswerStream(ServiceAddress service, InputStream body) {
    this.service = service;
    this.body = body;
  }

  /**
   * Java's own stream waits for ever on a server that falls silent, so Methanol times each read.
   */
  static HttpResponse.BodyHandler<InputStream> handler(Duration timeout) {
    return MoreBodyHandlers.withReadTimeout(HttpResponse.BodyHandlers.ofInputStream(), timeout);
  }

  /** Reads all of it. Methanol has no limit on a body's length or on its whole time. */
  byte[] whole(int limit, Duration timeout) {
    long start = System.nanoTime();
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    byte[] buffer = new byte[1 << 14];
    try (this) {
      for (int count; (count = read(buffer, 0, buffer.length)) >= 0; ) {
        all.write(buffer, 0, count);
        if (all.size() > limit) {
          throw service.failure("sent an answer of more than " + (limit >> 20) + " MiB");
        }
        if (System.nanoTime() - start > timeout.toNanos()) {
          throw service.failure(Kind.ANSWER_LOST, "sent its answer too slowly");
        }
      }
      return all.toByteArray();
    }
  }

  @Override
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] target, int offset, int length) {
    try {
      return body.read(target, offset, length);
    } catch (IOException e) {
      boolean silent = e.getCause() instanceof HttpTimeoutException;
      throw service.failure(
          Kind.ANSWER_LOST,
          silent ? "fell silent in the middle of its answer" : "broke off its answer");
    }
  }

  @Override
  public void close() {
    try {
      body.close();
    } catch (IOException alreadyBroken) {
      // Nothing more is wanted from this connection.
    }
  }
}
