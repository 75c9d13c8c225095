package org.kegver.protocols.internal.transport.remotekey;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.Key;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.KeyStoreSpi;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Collections;
import java.util.Date;
import java.util.Enumeration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.sibling.io.BoundedReads;

/**
 * A key store with one {@link OpaqueKey}, which cannot be changed and has no password. The store's
 * file, if there is one, holds the key's certificates in any form.
 */
final class OneKeyStore extends KeyStoreSpi {
  private final String alias;
  private final Supplier<PrivateOperation> source;
  private @Nullable OpaqueKey key;
  private List<X509Certificate> chain = List.of();
  private Instant loaded = Instant.EPOCH;

  /** The source is asked on loading, and may throw {@link InputException}. */
  OneKeyStore(String alias, Supplier<PrivateOperation> source) {
    this.alias = alias;
    this.source = source;
  }

  @Override
  public void engineLoad(@Nullable InputStream file, char @Nullable [] password)
      throws IOException {
    try {
      PrivateOperation operation = source.get();
      chain = file == null ? List.of() : operation.chainOf(BoundedReads.read(file));
      key = new OpaqueKey(operation);
      loaded = Instant.now();
    } catch (InputException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  @Override
  public @Nullable Key engineGetKey(String name, char @Nullable [] password) {
    return engineContainsAlias(name) ? key : null;
  }

  @Override
  public Certificate @Nullable [] engineGetCertificateChain(String name) {
    return engineContainsAlias(name) && !chain.isEmpty() ? chain.toArray(Certificate[]::new) : null;
  }

  @Override
  public @Nullable Certificate engineGetCertificate(String name) {
    return engineContainsAlias(name) && !chain.isEmpty() ? chain.get(0) : null;
  }

  @Override
  public @Nullable String engineGetCertificateAlias(Certificate certificate) {
    return certificate.equals(engineGetCertificate(alias)) ? alias : null;
  }

  @Override
  public KeyStore.@Nullable Entry engineGetEntry(
      String name, KeyStore.@Nullable ProtectionParameter protection) {
    Certificate[] certificates = engineGetCertificateChain(name);
    return certificates == null ? null : new KeyStore.PrivateKeyEntry(key, certificates);
  }

  @Override
  public @Nullable Date engineGetCreationDate(String name) {
    return engineContainsAlias(name) ? Date.from(loaded) : null;
  }

  @Override
  public Enumeration<String> engineAliases() {
    return Collections.enumeration(List.of(alias));
  }

  @Override
  public boolean engineContainsAlias(String name) {
    return alias.equalsIgnoreCase(name);
  }

  @Override
  public int engineSize() {
    return 1;
  }

  @Override
  public boolean engineIsKeyEntry(String name) {
    return engineContainsAlias(name);
  }

  @Override
  public boolean engineIsCertificateEntry(String name) {
    return false;
  }

  @Override
  public void engineSetKeyEntry(String name, Key other, char[] password, Certificate[] others)
      throws KeyStoreException {
    throw readOnly();
  }

  @Override
  public void engineSetKeyEntry(String name, byte[] other, Certificate[] others)
      throws KeyStoreException {
    throw readOnly();
  }

  @Override
  public void engineSetCertificateEntry(String name, Certificate other) throws KeyStoreException {
    throw readOnly();
  }

  @Override
  public void engineDeleteEntry(String name) throws KeyStoreException {
    throw readOnly();
  }

  @Override
  public void engineStore(OutputStream file, char[] password) throws IOException {
    throw new IOException(readOnly().getMessage());
  }

  private static KeyStoreException readOnly() {
    return new KeyStoreException("this key store cannot be changed");
  }
}
