package org.kegver.web.internal.connections;

import jakarta.servlet.ServletRequest;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import org.apache.tomcat.util.net.NioEndpoint.NioSocketWrapper;
import org.jspecify.annotations.Nullable;

/** An open connection that {@link SlowClients} tracks, with its owner and its call's age. */
public final class ClientConnection {
  static final String ATTRIBUTE = ClientConnection.class.getName();

  /** How the call in progress has authenticated. */
  enum Kind {
    ANONYMOUS,
    REQUESTER,
    ACCOUNT
  }

  /** The name is a network address, a requester's id or an account's name. */
  record Owner(Kind kind, String name) {}

  private final NioSocketWrapper socket;
  private final @Nullable SocketChannel channel;
  private final Owner anonymous;
  private volatile Owner owner;
  private volatile long callBegan = System.nanoTime();
  private volatile boolean called;
  private volatile boolean cut;

  ClientConnection(NioSocketWrapper socket) {
    this.socket = socket;
    // Keep the channel itself, as Tomcat reuses its wrapper once this connection is closed.
    SocketChannel held = socket.getSocket().getIOChannel();
    this.channel = socket.isClosed() ? null : held;
    this.anonymous =
        new Owner(
            Kind.ANONYMOUS,
            channel == null ? "" : String.valueOf(channel.socket().getInetAddress()));
    this.owner = anonymous;
  }

  /** Says that this call comes from an account, which may take as long as an export needs. */
  public static void belongsToAccount(ServletRequest request, String name) {
    assign(request, new Owner(Kind.ACCOUNT, name));
  }

  /** Says that this call comes from a requester, which gets a longer deadline. */
  public static void belongsToRequester(ServletRequest request, String id) {
    assign(request, new Owner(Kind.REQUESTER, id));
  }

  private static void assign(ServletRequest request, Owner owner) {
    if (request.getAttribute(ATTRIBUTE) instanceof ClientConnection connection) {
      connection.owner = owner;
    }
  }

  Owner owner() {
    return owner;
  }

  /** The time since the connection was made, or since its last call ended. */
  Duration age(long nanoTime) {
    return Duration.ofNanos(nanoTime - callBegan);
  }

  /** Tomcat has its poller watch a socket only while it needs the client to send or to read. */
  boolean waitsForClient() {
    return !cut && socket.interestOps() != 0 && !socket.isClosed();
  }

  boolean isClosed() {
    return socket.isClosed();
  }

  /** Called once the headers of a call have fully arrived. */
  void beginCall() {
    called = true;
    owner = anonymous;
  }

  /** Only a whole call restarts the deadline. A part of a header, or an empty line, does not. */
  void releaseThread() {
    if (called) {
      called = false;
      callBegan = System.nanoTime();
      owner = anonymous;
    }
  }

  /**
   * Makes the next read and write fail, so that Tomcat ends the connection on its own thread.
   * Closing it from here would recycle buffers which that thread still uses.
   */
  void cut() {
    cut = true;
    try {
      if (channel != null) {
        channel.shutdownInput().shutdownOutput();
      }
    } catch (IOException alreadyClosed) {
      // The client or Tomcat has ended it first.
    }
  }
}
