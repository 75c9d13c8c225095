package org.kegver.client;

import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/**
 * Offers the newest certificate, whichever CAs the peer lists. A handshake asks for an alias, a key
 * and a chain in three calls. So each certificate has its own alias, which outlasts a renewal.
 */
final class RenewingKeyManager extends X509ExtendedKeyManager {
  /** More renewals than can happen during one handshake. */
  private static final int KEPT = 4;

  record Version(long number, PrivateKey key, List<X509Certificate> chain) {
    String alias() {
      return "kegver-" + number;
    }

    @Override
    public String toString() {
      return alias();
    }
  }

  /** The newest comes first. */
  private volatile List<Version> versions;

  RenewingKeyManager(PrivateKey key, List<X509Certificate> chain) {
    this.versions = List.of(new Version(1, key, chain));
  }

  synchronized void install(PrivateKey key, List<X509Certificate> chain) {
    Version next = new Version(newest().number() + 1, key, chain);
    versions = Stream.concat(Stream.of(next), versions.stream()).limit(KEPT).toList();
  }

  Version newest() {
    return versions.get(0);
  }

  Optional<Version> find(String alias) {
    return versions.stream().filter(version -> version.alias().equals(alias)).findFirst();
  }

  @Override
  public X509Certificate @Nullable [] getCertificateChain(String alias) {
    return find(alias).map(version -> version.chain().toArray(X509Certificate[]::new)).orElse(null);
  }

  @Override
  public @Nullable PrivateKey getPrivateKey(String alias) {
    return find(alias).map(Version::key).orElse(null);
  }

  @Override
  public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
    return choose(keyTypes);
  }

  @Override
  public @Nullable String chooseEngineClientAlias(
      String[] keyTypes, Principal[] issuers, SSLEngine engine) {
    return choose(keyTypes);
  }

  @Override
  public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
    return choose(keyType);
  }

  @Override
  public @Nullable String chooseEngineServerAlias(
      String keyType, Principal[] issuers, SSLEngine engine) {
    return choose(keyType);
  }

  @Override
  public String @Nullable [] getClientAliases(String keyType, Principal[] issuers) {
    return getServerAliases(keyType, issuers);
  }

  @Override
  public String @Nullable [] getServerAliases(String keyType, Principal[] issuers) {
    String alias = choose(keyType);
    return alias == null ? null : new String[] {alias};
  }

  private @Nullable String choose(String... keyTypes) {
    Version version = newest();
    return Arrays.asList(keyTypes).contains(version.key().getAlgorithm()) ? version.alias() : null;
  }
}
