package org.kegver.protocols.internal.transport.tls;

import io.grpc.netty.shaded.io.netty.channel.ChannelDuplexHandler;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandlerContext;
import io.grpc.netty.shaded.io.netty.channel.ChannelOutboundHandlerAdapter;
import io.grpc.netty.shaded.io.netty.channel.ChannelPromise;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioServerSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioSocketChannel;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslHandler;
import io.grpc.netty.shaded.io.netty.util.ReferenceCountUtil;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A listening socket that reports each refused caller with its address, which the JDK's TLS does
 * not know. Its port is free as soon as it is closed.
 */
final class ListeningSocket extends NioServerSocketChannel {
  private static final long LINGER_MILLIS = 1000;

  private final Consumer<RefusedCaller> strangers;

  ListeningSocket(Consumer<RefusedCaller> strangers) {
    this.strangers = strangers;
    pipeline().addFirst(new Release());
  }

  @Override
  protected int doReadMessages(List<Object> accepted) throws Exception {
    int count = super.doReadMessages(accepted);
    for (Object connection : accepted.subList(accepted.size() - count, accepted.size())) {
      NioSocketChannel socket = (NioSocketChannel) connection;
      socket.pipeline().addFirst(new Watch(Address.of(socket.remoteAddress())));
    }
    return count;
  }

  /** The JDK delays closing a socket that a selector holds, so this deregisters it first. */
  @SuppressWarnings("FutureReturnValueIgnored")
  private final class Release extends ChannelOutboundHandlerAdapter {
    @Override
    public void close(ChannelHandlerContext context, ChannelPromise promise) {
      if (javaChannel().isRegistered()) {
        context.deregister();
        context.executor().schedule(() -> close(context, promise), 1, TimeUnit.MILLISECONDS);
      } else {
        context.close(promise);
      }
    }
  }

  /** A handler between the socket and TLS, which reports a handshake's unknown certificate. */
  @SuppressWarnings("FutureReturnValueIgnored")
  private final class Watch extends ChannelDuplexHandler {
    private final Address from;
    private boolean watching;
    private boolean refused;

    Watch(Address from) {
      this.from = from;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
      SslHandler tls = watching ? null : context.pipeline().get(SslHandler.class);
      if (tls != null) {
        watching = true;
        tls.handshakeFuture().addListener(handshake -> ended(handshake.cause()));
      }
      if (refused) {
        ReferenceCountUtil.release(bytes);
      } else {
        context.fireChannelRead(bytes);
      }
    }

    /** Delays the close, since unread bytes would reset the connection and lose the TLS alert. */
    @Override
    public void close(ChannelHandlerContext context, ChannelPromise promise) {
      if (refused) {
        context
            .executor()
            .schedule(() -> context.close(promise), LINGER_MILLIS, TimeUnit.MILLISECONDS);
      } else {
        context.close(promise);
      }
    }

    private void ended(@Nullable Throwable failure) {
      CallFailures.find(failure, PinnedTrustManager.UnknownCertificate.class)
          .ifPresent(
              unknown -> {
                refused = true;
                strangers.accept(new RefusedCaller(unknown.claimedName, from));
              });
    }
  }
}
