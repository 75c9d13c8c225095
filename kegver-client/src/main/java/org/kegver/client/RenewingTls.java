package org.kegver.client;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyManagementException;
import java.security.Provider;
import java.security.SecureRandom;
import java.util.function.LongSupplier;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLContextSpi;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLServerSocketFactory;
import javax.net.ssl.SSLSessionContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Passes each new connection to one of Java's contexts, which it replaces when the certificate or
 * the trust changes. A resumed session would keep the old certificate, and only a new context
 * forgets the session tickets that Java has given out.
 */
final class RenewingTls extends SSLContextSpi {
  /** Only gives our contexts and key stores a provider's name. It is never registered. */
  static final Provider PROVIDER =
      new Provider("KEGVER", "1", "Certificates that renew themselves") {
        private static final long serialVersionUID = 1L;
      };

  private final KeyManager keys;
  private final TrustManager trust;
  private final LongSupplier changes;
  private long seen;
  private SSLContext context;

  private RenewingTls(KeyManager keys, TrustManager trust, LongSupplier changes) {
    this.keys = keys;
    this.trust = trust;
    this.changes = changes;
    this.seen = changes.getAsLong();
    this.context = standard(keys, trust);
  }

  /** A context that begins anew whenever the count of {@code changes} has moved. */
  static SSLContext of(KeyManager keys, TrustManager trust, LongSupplier changes) {
    return new SSLContext(new RenewingTls(keys, trust, changes), PROVIDER, "TLS") {};
  }

  private synchronized SSLContext current() {
    long count = changes.getAsLong();
    if (count != seen) {
      SSLContext next = standard(keys, trust);
      copyLimits(context.getClientSessionContext(), next.getClientSessionContext());
      copyLimits(context.getServerSessionContext(), next.getServerSessionContext());
      context = next;
      seen = count;
    }
    return context;
  }

  private static SSLContext standard(KeyManager keys, TrustManager trust) {
    try {
      SSLContext standard = SSLContext.getInstance("TLS");
      standard.init(new KeyManager[] {keys}, new TrustManager[] {trust}, null);
      return standard;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this Java platform has no TLS", e);
    }
  }

  private static void copyLimits(SSLSessionContext from, SSLSessionContext to) {
    to.setSessionCacheSize(from.getSessionCacheSize());
    to.setSessionTimeout(from.getSessionTimeout());
  }

  @Override
  protected void engineInit(
      KeyManager[] keyManagers, TrustManager[] trustManagers, SecureRandom random)
      throws KeyManagementException {
    throw new KeyManagementException("KEGVER's context is already initialised");
  }

  @Override
  protected SSLEngine engineCreateSSLEngine() {
    return current().createSSLEngine();
  }

  @Override
  protected SSLEngine engineCreateSSLEngine(String host, int port) {
    return current().createSSLEngine(host, port);
  }

  @Override
  protected SSLSessionContext engineGetServerSessionContext() {
    return current().getServerSessionContext();
  }

  @Override
  protected SSLSessionContext engineGetClientSessionContext() {
    return current().getClientSessionContext();
  }

  @Override
  protected SSLParameters engineGetDefaultSSLParameters() {
    return current().getDefaultSSLParameters();
  }

  @Override
  protected SSLParameters engineGetSupportedSSLParameters() {
    return current().getSupportedSSLParameters();
  }

  @Override
  protected SSLSocketFactory engineGetSocketFactory() {
    return new Sockets();
  }

  @Override
  protected SSLServerSocketFactory engineGetServerSocketFactory() {
    return new ServerSockets();
  }

  private final class Sockets extends SSLSocketFactory {
    @Override
    public String[] getDefaultCipherSuites() {
      return current().getSocketFactory().getDefaultCipherSuites();
    }

    @Override
    public String[] getSupportedCipherSuites() {
      return current().getSocketFactory().getSupportedCipherSuites();
    }

    @Override
    public Socket createSocket() throws IOException {
      return current().getSocketFactory().createSocket();
    }

    @Override
    public Socket createSocket(Socket below, String host, int port, boolean autoClose)
        throws IOException {
      return current().getSocketFactory().createSocket(below, host, port, autoClose);
    }

    @Override
    public Socket createSocket(Socket below, InputStream consumed, boolean autoClose)
        throws IOException {
      return current().getSocketFactory().createSocket(below, consumed, autoClose);
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
      return current().getSocketFactory().createSocket(host, port);
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort)
        throws IOException {
      return current().getSocketFactory().createSocket(host, port, local, localPort);
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
      return current().getSocketFactory().createSocket(host, port);
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
        throws IOException {
      return current().getSocketFactory().createSocket(host, port, local, localPort);
    }
  }

  private final class ServerSockets extends SSLServerSocketFactory {
    @Override
    public String[] getDefaultCipherSuites() {
      return current().getServerSocketFactory().getDefaultCipherSuites();
    }

    @Override
    public String[] getSupportedCipherSuites() {
      return current().getServerSocketFactory().getSupportedCipherSuites();
    }

    @Override
    public ServerSocket createServerSocket() throws IOException {
      return new RenewingServerSocket(RenewingTls.this::current);
    }

    @Override
    public ServerSocket createServerSocket(int port) throws IOException {
      return createServerSocket(port, 0);
    }

    @Override
    public ServerSocket createServerSocket(int port, int backlog) throws IOException {
      return createServerSocket(port, backlog, null);
    }

    @Override
    public ServerSocket createServerSocket(int port, int backlog, @Nullable InetAddress address)
        throws IOException {
      return new RenewingServerSocket(RenewingTls.this::current, port, backlog, address);
    }
  }
}
