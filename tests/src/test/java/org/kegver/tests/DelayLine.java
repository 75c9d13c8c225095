package org.kegver.tests;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Forwards a loopback port to another, and holds back every byte for a time, in each direction. */
final class DelayLine implements AutoCloseable {
  private final ServerSocket listener;
  private final int target;
  private final long millis;
  private final Consumer<byte[]> answers;

  DelayLine(int port, int target, long millis) throws IOException {
    this(port, target, millis, answer -> {});
  }

  /** Also shows what the target sends, in the pieces in which it arrives. */
  DelayLine(int port, int target, long millis, Consumer<byte[]> answers) throws IOException {
    this.answers = answers;
    this.listener = new ServerSocket(port, 50, InetAddress.getLoopbackAddress());
    this.target = target;
    this.millis = millis;
    new Thread(this::accept).start();
  }

  int port() {
    return listener.getLocalPort();
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        connect(listener.accept());
      } catch (IOException closedOrRefused) {
        // The caller sees its connection end, and dials again.
      }
    }
  }

  private void connect(Socket near) throws IOException {
    try {
      Socket far = new Socket(InetAddress.getLoopbackAddress(), target);
      near.setTcpNoDelay(true);
      far.setTcpNoDelay(true);
      new Thread(() -> pump(near, far, question -> {})).start();
      new Thread(() -> pump(far, near, answers)).start();
    } catch (IOException e) {
      near.close();
      throw e;
    }
  }

  private void pump(Socket from, Socket to, Consumer<byte[]> observer) {
    ScheduledExecutorService line = Executors.newSingleThreadScheduledExecutor();
    byte[] buffer = new byte[1 << 18];
    try {
      InputStream in = from.getInputStream();
      for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
        byte[] chunk = Arrays.copyOf(buffer, length);
        observer.accept(chunk);
        later(line, () -> to.getOutputStream().write(chunk));
      }
    } catch (IOException reset) {
      // It ends like any other connection.
    }
    later(line, to::close);
    line.shutdown();
  }

  private void later(ScheduledExecutorService line, AutoCloseable action) {
    line.schedule(
        () -> {
          action.close();
          return null;
        },
        millis,
        TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
