package org.kegver.protocols;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.InvalidParameterException;
import java.security.Provider;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.protocols.internal.offload.client.OffloadConfig;
import org.kegver.protocols.internal.transport.remotekey.PrivateOperation;
import org.kegver.protocols.internal.transport.remotekey.RsaServices;

/**
 * A JCA provider that signs and decrypts through {@code kegver offload serve}. It works with the
 * one RSA key that its folder's {@code offload.conf} names, and is never picked for another.
 *
 * <pre>{@code
 * Provider provider = new OffloadProvider().configure("client-folder");
 * Security.addProvider(provider);
 * KeyStore store = KeyStore.getInstance(OffloadProvider.KEY_STORE_TYPE, provider);
 * store.load(null, null);
 * PrivateKey key = (PrivateKey) store.getKey(OffloadProvider.ALIAS, null);
 * }</pre>
 *
 * <p>The store has no password. Its file, if one is given, holds the key's certificate and those
 * above it. A server that fails or lies is named in a warning of this class's {@link
 * System.Logger}.
 */
public final class OffloadProvider extends Provider implements AutoCloseable {
  public static final String NAME = "KEGVER-Offload";
  public static final String KEY_STORE_TYPE = "KEGVER-OFFLOAD";

  public static final String ALIAS = "offload";

  private static final long serialVersionUID = 1L;

  private final transient @Nullable OffloadConfig configuration;

  /** A separate lock, because the JCA itself synchronizes on the provider. */
  private final transient Object lock = new Object();

  private transient OffloadConfig.@Nullable Opened opened;
  private transient boolean closed;

  /** A provider with no key yet; {@link #configure} gives one that has. */
  public OffloadProvider() {
    this(null);
  }

  private OffloadProvider(@Nullable OffloadConfig configuration) {
    super(NAME, "1", "RSA signatures and OAEP decryption on crypto servers");
    this.configuration = configuration;
    RsaServices.of(this, KEY_STORE_TYPE, ALIAS, this::key).forEach(this::putService);
  }

  /**
   * A new provider for a client's folder. The files that {@code offload.conf} names are read when
   * the key store is first loaded, and no server is asked before the key is used.
   *
   * @throws InvalidParameterException if {@code offload.conf} cannot be used
   */
  @Override
  public OffloadProvider configure(String folder) {
    try {
      return new OffloadProvider(OffloadConfig.read(Path.of(folder)));
    } catch (InputException | InvalidPathException e) {
      throw new InvalidParameterException(e.getMessage());
    }
  }

  @Override
  public boolean isConfigured() {
    return configuration != null;
  }

  /** Closes the connections for good. Open connections do not keep the JVM from exiting. */
  @Override
  public void close() {
    synchronized (lock) {
      closed = true;
      if (opened != null) {
        opened.pool().close();
      }
    }
  }

  private PrivateOperation key() {
    synchronized (lock) {
      if (configuration == null || closed) {
        throw new InputException(
            closed ? "the provider is closed" : "the provider has no folder; call configure()");
      }
      if (opened == null) {
        System.Logger log = System.getLogger(OffloadProvider.class.getName());
        opened = configuration.open(clause -> log.log(System.Logger.Level.WARNING, clause));
      }
      return opened.key();
    }
  }
}
