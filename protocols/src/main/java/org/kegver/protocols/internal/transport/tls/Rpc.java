package org.kegver.protocols.internal.transport.tls;

import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ConnectivityState;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerBuilder;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.nio.NioIoHandler;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioSocketChannel;
import io.grpc.netty.shaded.io.netty.util.concurrent.DefaultThreadFactory;
import io.grpc.netty.shaded.io.netty.util.internal.logging.InternalLoggerFactory;
import io.grpc.netty.shaded.io.netty.util.internal.logging.JdkLoggerFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.kegver.InputException;
import org.kegver.sibling.base.Bytes;

/**
 * gRPC servers and clients over mutual TLS 1.3, which trust exactly the certificates that they are
 * given. Messages are limited to gRPC's 4 MiB unless the caller sets another limit on the builder.
 */
public final class Rpc {
  /** How the names of the network's threads begin. */
  public static final String THREAD_NAME = "kegver-network";

  /** A strong reference, since a garbage-collected logger loses the level that was set. */
  private static final Logger LOG = Logger.getLogger("io.grpc");

  /** Keeps a link of 1 Gbit/s and 60 ms busy. A peer can make us hold this much for each call. */
  private static final int WINDOW_BYTES = 8 << 20;

  private static final int CALLS_PER_CONNECTION = 64;
  private static final int CLOSING_SECONDS = 5;
  private static final int CONNECT_MILLIS = 10_000;
  private static final int PING_SECONDS = 20;
  private static final Context.Key<PartyCertificate> CALLER = Context.key("caller");
  private static final EventLoopGroup THREADS;

  static {
    LOG.setLevel(Level.OFF);
    // Netty would unpack a native library into a shared folder, and the JDK's sockets suffice.
    System.setProperty(TlsContexts.NETTY + "transport.noNative", "true");
    InternalLoggerFactory.setDefaultFactory(JdkLoggerFactory.INSTANCE);
    THREADS =
        new MultiThreadIoEventLoopGroup(
            Math.min(4, Runtime.getRuntime().availableProcessors()),
            daemons(THREAD_NAME),
            NioIoHandler.newFactory());
  }

  private Rpc() {}

  /** Makes threads that do not keep the JVM from exiting. */
  public static ThreadFactory daemons(String name) {
    return new DefaultThreadFactory(name, true);
  }

  /**
   * A server to add services to, and then to {@link #start}.
   *
   * @param listen taken as it is; see {@link Address#toListenOn} for a default
   * @param strangers told of each handshake refused for its certificate; it must not block
   */
  public static ServerBuilder<?> server(
      PartyIdentity identity,
      Address listen,
      Collection<PartyCertificate> trusted,
      Consumer<RefusedCaller> strangers) {
    return server(List.of(identity), listen, trusted, strangers);
  }

  /** A server with several TLS keys. It shows the first, unless {@link #clientNaming} calls. */
  public static ServerBuilder<?> server(
      List<PartyIdentity> identities,
      Address listen,
      Collection<PartyCertificate> trusted,
      Consumer<RefusedCaller> strangers) {
    PinnedTrustManager pins = new PinnedTrustManager(trusted);
    InetSocketAddress socket = new InetSocketAddress(listen.host(), listen.port());
    if (socket.isUnresolved()) {
      throw new InputException("cannot listen on " + listen + ": the host name is not known");
    }
    return NettyServerBuilder.forAddress(socket)
        .channelFactory(() -> new ListeningSocket(strangers))
        .bossEventLoopGroup(THREADS)
        .workerEventLoopGroup(THREADS)
        .sslContext(TlsContexts.server(identities, pins))
        .flowControlWindow(WINDOW_BYTES)
        .maxConcurrentCallsPerConnection(CALLS_PER_CONNECTION)
        .keepAliveTime(PING_SECONDS, TimeUnit.SECONDS)
        .permitKeepAliveTime(PING_SECONDS / 2, TimeUnit.SECONDS)
        .intercept(new Identifier(pins));
  }

  /**
   * Starts to listen.
   *
   * @throws InputException if the port is busy, or the address is not this machine's
   */
  public static Server start(ServerBuilder<?> builder, Address listen) {
    Server server = builder.build();
    try {
      return server.start();
    } catch (IOException e) {
      server.shutdownNow();
      String cause = String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage());
      throw new InputException(
          "cannot listen on "
              + listen
              + ": "
              + (cause.contains("in use")
                  ? "another program is using that port"
                  : cause.toLowerCase(Locale.ROOT)));
    }
  }

  /** Gives a server that was told to shut down a few seconds to end, even after an interrupt. */
  public static void awaitEnd(Server stopping) {
    boolean interrupted = Thread.interrupted();
    try {
      stopping.awaitTermination(CLOSING_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** A client of the one server that has this certificate. It connects at its first call. */
  public static ManagedChannelBuilder<?> client(
      PartyIdentity identity, PartyCertificate server, Address address) {
    NettyChannelBuilder builder =
        address.isNumeric()
            ? NettyChannelBuilder.forAddress(new InetSocketAddress(address.host(), address.port()))
            : NettyChannelBuilder.forTarget("dns:///" + address);
    return builder
        .channelType(NioSocketChannel.class)
        .eventLoopGroup(THREADS)
        .withOption(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_MILLIS)
        .sslContext(TlsContexts.context(identity, new PinnedTrustManager(List.of(server)), true))
        .flowControlWindow(WINDOW_BYTES)
        .keepAliveTime(PING_SECONDS, TimeUnit.SECONDS)
        .proxyDetector(target -> null)
        .disableServiceConfigLookUp()
        .disableRetry();
  }

  /** Like {@link #client}, but tells a server that has several TLS keys which one to show. */
  public static ManagedChannelBuilder<?> clientNaming(
      PartyIdentity identity, PartyCertificate server, Address address) {
    return client(identity, server, address).overrideAuthority(IdentityChooser.serverName(server));
  }

  /**
   * Starts a call with one request.
   *
   * @param answer the caller's result, whose failure or cancellation ends the call
   * @param ended gets the status and the replies when the call closes, so that none is left open,
   *     or at once if a second reply comes
   */
  @SuppressWarnings("FutureReturnValueIgnored")
  public static void ask(
      ManagedChannel client,
      MethodDescriptor<Bytes, Bytes> method,
      CallOptions options,
      Bytes request,
      CompletableFuture<?> answer,
      BiConsumer<Status, List<Bytes>> ended) {
    // By itself, gRPC would wait up to two minutes before it tried a server that has come back.
    if (client.getState(false) == ConnectivityState.TRANSIENT_FAILURE) {
      client.enterIdle();
    }
    ClientCall<Bytes, Bytes> call = client.newCall(method, options);
    List<Bytes> replies = new ArrayList<>();
    call.start(
        new ClientCall.Listener<>() {
          @Override
          public void onMessage(Bytes message) {
            replies.add(message);
            if (replies.size() > 1) {
              ended.accept(Status.OK, replies);
            }
          }

          @Override
          public void onClose(Status status, Metadata trailers) {
            if (replies.size() <= 1) {
              ended.accept(status, replies);
            }
          }
        },
        new Metadata());
    call.request(2);
    call.sendMessage(request);
    call.halfClose();
    answer.whenComplete(
        (value, failure) -> {
          if (failure != null) {
            call.cancel("no longer needed", null);
          }
        });
  }

  /** Who made the call that this thread is serving. */
  public static PartyCertificate caller() {
    return Objects.requireNonNull(CALLER.get(), "this thread serves no call");
  }

  /** Puts the caller's certificate into each call's context. */
  private record Identifier(PinnedTrustManager pins) implements ServerInterceptor {
    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
        ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
      SSLSession session =
          Objects.requireNonNull(call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION));
      try {
        PartyCertificate certificate =
            pins.find((X509Certificate) session.getPeerCertificates()[0]);
        return Contexts.interceptCall(
            Context.current().withValue(CALLER, certificate), call, headers, next);
      } catch (CertificateException | SSLPeerUnverifiedException e) {
        call.close(Status.UNAUTHENTICATED, new Metadata());
        return new ServerCall.Listener<>() {};
      }
    }
  }
}
