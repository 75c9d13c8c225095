package org.kegver.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ToIntFunction;

/** An HTTP proxy whose tunnels all lead to one loopback port, whatever host is asked for. */
final class LoopbackProxy implements AutoCloseable {
  private final InetAddress loopback = InetAddress.getLoopbackAddress();
  private final ServerSocket listener = new ServerSocket(0, 50, loopback);
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final List<String> heads = new CopyOnWriteArrayList<>();
  private final int target;
  private final ToIntFunction<String> status;

  /** The function gives the status for a CONNECT's head. Only 200 opens a tunnel. */
  LoopbackProxy(int target, ToIntFunction<String> status) throws IOException {
    this.target = target;
    this.status = status;
    inBackground(
        () -> {
          while (!listener.isClosed()) {
            Socket client = listener.accept();
            sockets.add(client);
            inBackground(() -> serve(client));
          }
        });
  }

  /** As HOST:PORT. */
  String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  /** The head of each CONNECT so far. */
  List<String> heads() {
    return List.copyOf(heads);
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
    threads.shutdownNow();
  }

  private void serve(Socket client) throws IOException {
    try (client) {
      InputStream in = client.getInputStream();
      StringBuilder head = new StringBuilder();
      for (int c; head.indexOf("\r\n\r\n") < 0 && (c = in.read()) >= 0; ) {
        head.append((char) c);
      }
      heads.add(head.toString());
      int code = status.applyAsInt(head.toString());
      String fields =
          code == 200 ? "" : "Proxy-Authenticate: Basic realm=\"a\"\r\nContent-Length: 0\r\n";
      client
          .getOutputStream()
          .write(("HTTP/1.1 " + code + " Status\r\n" + fields + "\r\n").getBytes(ISO_8859_1));
      if (code == 200) {
        try (Socket service = new Socket(loopback, target)) {
          sockets.add(service);
          inBackground(() -> in.transferTo(service.getOutputStream()));
          service.getInputStream().transferTo(client.getOutputStream());
        }
      }
    }
  }

  private interface Work {
    void run() throws IOException;
  }

  private void inBackground(Work work) {
    threads.execute(
        () -> {
          try {
            work.run();
          } catch (IOException closed) {
            // One side has hung up, which ends the tunnel.
          }
        });
  }
}
