package org.kegver.client;

import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Set;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;

/**
 * Trusts the peers of a changing set of CAs, by Java's own checks. A peer may have moved to a new
 * CA first, so an unknown CA makes this ask for the set again before it rejects the peer.
 */
final class PeerTrust extends X509ExtendedTrustManager {
  /** Anyone can show an unknown CA, and must not be able to flood the service that way. */
  private static final Duration BETWEEN_LOOKUPS = Duration.ofSeconds(30);

  private record Anchors(Set<X509Certificate> cas, X509ExtendedTrustManager manager) {}

  private final Runnable lookUp;
  private volatile Anchors anchors;
  private long nextLookUp = System.nanoTime();

  /** The task {@code lookUp} calls {@link #trust} if it can, and throws nothing. */
  PeerTrust(Set<X509Certificate> cas, Runnable lookUp) {
    this.anchors = anchors(cas);
    this.lookUp = lookUp;
  }

  Set<X509Certificate> cas() {
    return anchors.cas();
  }

  void trust(Set<X509Certificate> cas) {
    anchors = anchors(cas);
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return cas().toArray(X509Certificate[]::new);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    managerFor(chain).checkClientTrusted(chain, authType);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
      throws CertificateException {
    managerFor(chain).checkClientTrusted(chain, authType, socket);
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
      throws CertificateException {
    managerFor(chain).checkClientTrusted(chain, authType, engine);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    managerFor(chain).checkServerTrusted(chain, authType);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
      throws CertificateException {
    managerFor(chain).checkServerTrusted(chain, authType, socket);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
      throws CertificateException {
    managerFor(chain).checkServerTrusted(chain, authType, engine);
  }

  private X509ExtendedTrustManager managerFor(X509Certificate[] chain) {
    if (chain != null && chain.length > 0 && cas().stream().noneMatch(ca -> signed(ca, chain[0]))) {
      lookUpUnlessRecent();
    }
    return anchors.manager();
  }

  private synchronized void lookUpUnlessRecent() {
    if (System.nanoTime() - nextLookUp >= 0) {
      lookUp.run();
      nextLookUp = System.nanoTime() + BETWEEN_LOOKUPS.toNanos();
    }
  }

  /** Names alone would not do, since a new CA may keep the name of the old. */
  private static boolean signed(X509Certificate ca, X509Certificate peer) {
    if (!ca.getSubjectX500Principal().equals(peer.getIssuerX500Principal())) {
      return false;
    }
    try {
      peer.verify(ca.getPublicKey());
      return true;
    } catch (GeneralSecurityException anotherKey) {
      return false;
    }
  }

  private static Anchors anchors(Set<X509Certificate> cas) {
    try {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      for (X509Certificate ca : cas) {
        store.setCertificateEntry("ca" + store.size(), ca);
      }
      TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
      factory.init(store);
      return new Anchors(Set.copyOf(cas), (X509ExtendedTrustManager) factory.getTrustManagers()[0]);
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("this Java platform has no TLS", e);
    }
  }
}
