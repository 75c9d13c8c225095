package org.kegver.protocols.internal.transport.tls;

import io.grpc.netty.shaded.io.netty.handler.ssl.ApplicationProtocolConfig;
import io.grpc.netty.shaded.io.netty.handler.ssl.ClientAuth;
import io.grpc.netty.shaded.io.netty.handler.ssl.OpenSsl;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.SSLException;

/**
 * TLS 1.3 from the BoringSSL in gRPC, or from the JDK where BoringSSL does not load. The JDK's TLS
 * is slow until the JIT has compiled it, which takes longer than a key generation.
 */
final class TlsContexts {
  static final String NETTY = "io.grpc.netty.shaded.io.netty.";

  private static final SslProvider PROVIDER = loadNative() ? SslProvider.OPENSSL : SslProvider.JDK;

  private TlsContexts() {}

  static SslContext context(PartyIdentity identity, PinnedTrustManager pins, boolean client) {
    X509Certificate own = identity.certificate().x509();
    return build(
        client
            ? SslContextBuilder.forClient()
                .keyManager(identity.key(), own)
                .endpointIdentificationAlgorithm(null)
            : SslContextBuilder.forServer(identity.key(), own).clientAuth(ClientAuth.REQUIRE),
        pins);
  }

  static SslContext server(List<PartyIdentity> identities, PinnedTrustManager pins) {
    return identities.size() == 1
        ? context(identities.get(0), pins, false)
        : build(
            SslContextBuilder.forServer(new IdentityChooser(identities))
                .clientAuth(ClientAuth.REQUIRE),
            pins);
  }

  private static SslContext build(SslContextBuilder builder, PinnedTrustManager pins) {
    try {
      return builder
          .sslProvider(PROVIDER)
          // Netty puts the key in a store in memory. PKCS#12's encryption would slow the start.
          .keyStoreType("JKS")
          .trustManager(pins)
          .protocols("TLSv1.3")
          .applicationProtocolConfig(
              new ApplicationProtocolConfig(
                  ApplicationProtocolConfig.Protocol.ALPN,
                  ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
                  ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
                  "h2"))
          .build();
    } catch (SSLException e) {
      throw new IllegalStateException("this Java platform has no TLS 1.3", e);
    }
  }

  /** Netty unpacks the library to load it, so it is given a new, owner-only folder for that. */
  private static boolean loadNative() {
    if ("java".equalsIgnoreCase(System.getProperty("kegver.tls-engine"))) {
      System.setProperty(NETTY + "handler.ssl.noOpenSsl", "true");
      return false;
    }
    try {
      Path folder = Files.createTempDirectory("kegver-tls").toAbsolutePath();
      System.setProperty(NETTY + "native.workdir", folder.toString());
      boolean loaded = OpenSsl.isAvailable();
      // Windows cannot delete a loaded library, and the folder then stays.
      folder.toFile().delete();
      return loaded;
    } catch (IOException noFolder) {
      System.setProperty(NETTY + "handler.ssl.noOpenSsl", "true");
      return false;
    }
  }
}
