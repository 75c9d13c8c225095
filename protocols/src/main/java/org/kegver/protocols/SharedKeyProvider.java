package org.kegver.protocols;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.InvalidParameterException;
import java.security.Provider;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.threshold.SharedKey;
import org.kegver.protocols.internal.transport.remotekey.PrivateOperation;
import org.kegver.protocols.internal.transport.remotekey.RsaServices;

/**
 * A JCA provider for an RSA key whose shares are held by {@code kegver shared serve}. It signs and
 * decrypts with that key, and is never picked for another.
 *
 * <pre>{@code
 * Provider provider = new SharedKeyProvider().configure("client-folder");
 * Security.addProvider(provider);
 * KeyStore store = KeyStore.getInstance(SharedKeyProvider.KEY_STORE_TYPE, provider);
 * store.load(null, null);
 * PrivateKey key = (PrivateKey) store.getKey(SharedKeyProvider.ALIAS, null);
 * }</pre>
 *
 * <p>The store has no password. Its file, if one is given, holds the key's certificate and those
 * above it. A server that is wrong is named in a warning of this class's {@link System.Logger}.
 *
 * <p>The key follows a resharing once the folder has the new files. Files that cannot be used are
 * named in a warning, and the earlier ones stay in use.
 */
public final class SharedKeyProvider extends Provider implements AutoCloseable {
  public static final String NAME = "KEGVER-Shared";
  public static final String KEY_STORE_TYPE = "KEGVER-SHARED";

  public static final String ALIAS = "shared";

  private static final long serialVersionUID = 1L;

  private final transient @Nullable SharedKey key;

  /** A provider with no key yet; {@link #configure} gives one that has. */
  public SharedKeyProvider() {
    this(null);
  }

  private SharedKeyProvider(@Nullable SharedKey key) {
    super(NAME, "1", "RSA signatures and OAEP decryption with a key that several servers hold");
    this.key = key;
    RsaServices.of(this, KEY_STORE_TYPE, ALIAS, this::operation).forEach(this::putService);
  }

  /**
   * A new provider for the key of a client's folder. No server is asked before the key is used.
   *
   * @throws InvalidParameterException if the folder's files cannot be used
   */
  @Override
  public SharedKeyProvider configure(String folder) {
    try {
      return new SharedKeyProvider(
          new SharedKey(
              new SharedKeyFolder(Path.of(folder)),
              Duration.ofSeconds(SharedKey.DEFAULT_TIMEOUT_SECONDS),
              SharedKeyProvider::warn,
              SharedKeyProvider::warn));
    } catch (InputException | InvalidPathException e) {
      throw new InvalidParameterException(e.getMessage());
    }
  }

  @Override
  public boolean isConfigured() {
    return key != null;
  }

  /** Closes the connections and disables the key. Open ones do not keep the JVM from exiting. */
  @Override
  public void close() {
    if (key != null) {
      key.close();
    }
  }

  private PrivateOperation operation() {
    if (key == null) {
      throw new InputException(
          "the provider has no folder; give a client's to configure(), or as -providerArg");
    }
    return key.operation();
  }

  private static void warn(String clause) {
    System.getLogger(SharedKeyProvider.class.getName()).log(System.Logger.Level.WARNING, clause);
  }
}
