package org.kegver.client;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.KeyStoreSpi;
import java.security.cert.Certificate;
import java.util.Collections;
import java.util.Date;
import java.util.Enumeration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A read-only view of the key manager. It lists only the newest alias, and knows the others. */
final class RenewingKeyStore extends KeyStoreSpi {
  private static final String READ_ONLY = "KEGVER's key store can only be read";

  private final RenewingKeyManager keys;

  private RenewingKeyStore(RenewingKeyManager keys) {
    this.keys = keys;
  }

  static KeyStore of(RenewingKeyManager keys) {
    KeyStore store = new KeyStore(new RenewingKeyStore(keys), RenewingTls.PROVIDER, "KEGVER") {};
    try {
      store.load(null, null);
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException(e);
    }
    return store;
  }

  @Override
  public Enumeration<String> engineAliases() {
    return Collections.enumeration(List.of(keys.newest().alias()));
  }

  @Override
  public int engineSize() {
    return 1;
  }

  @Override
  public @Nullable Key engineGetKey(String alias, char[] password) {
    return keys.getPrivateKey(alias);
  }

  @Override
  public Certificate @Nullable [] engineGetCertificateChain(String alias) {
    return keys.getCertificateChain(alias);
  }

  @Override
  public @Nullable Certificate engineGetCertificate(String alias) {
    return keys.find(alias).map(version -> version.chain().get(0)).orElse(null);
  }

  @Override
  @SuppressWarnings("JavaUtilDate")
  public @Nullable Date engineGetCreationDate(String alias) {
    return keys.find(alias).map(version -> version.chain().get(0).getNotBefore()).orElse(null);
  }

  @Override
  public @Nullable String engineGetCertificateAlias(Certificate certificate) {
    RenewingKeyManager.Version newest = keys.newest();
    return newest.chain().get(0).equals(certificate) ? newest.alias() : null;
  }

  @Override
  public boolean engineContainsAlias(String alias) {
    return keys.find(alias).isPresent();
  }

  @Override
  public boolean engineIsKeyEntry(String alias) {
    return engineContainsAlias(alias);
  }

  @Override
  public boolean engineIsCertificateEntry(String alias) {
    return false;
  }

  @Override
  public void engineLoad(InputStream stream, char[] password) throws IOException {
    if (stream != null) {
      throw new IOException(READ_ONLY);
    }
  }

  @Override
  public void engineStore(OutputStream stream, char[] password) throws IOException {
    throw new IOException(READ_ONLY);
  }

  @Override
  public void engineSetKeyEntry(String alias, Key key, char[] password, Certificate[] chain)
      throws KeyStoreException {
    throw new KeyStoreException(READ_ONLY);
  }

  @Override
  public void engineSetKeyEntry(String alias, byte[] key, Certificate[] chain)
      throws KeyStoreException {
    throw new KeyStoreException(READ_ONLY);
  }

  @Override
  public void engineSetCertificateEntry(String alias, Certificate certificate)
      throws KeyStoreException {
    throw new KeyStoreException(READ_ONLY);
  }

  @Override
  public void engineDeleteEntry(String alias) throws KeyStoreException {
    throw new KeyStoreException(READ_ONLY);
  }
}
