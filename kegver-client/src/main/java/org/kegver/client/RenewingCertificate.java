package org.kegver.client;

import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.client.sibling.Credential;
import org.kegver.client.sibling.JwtFile;
import org.kegver.client.sibling.KeptCertificate;
import org.kegver.client.sibling.KeyChoices;
import org.kegver.client.sibling.RenewalPauses;
import org.kegver.client.sibling.ServiceAddress;
import org.kegver.client.sibling.ServiceException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.pkix.Certificate;

/**
 * A TLS certificate from a KEGVER service, which a daemon thread renews until {@link #close}. Its
 * key is made jointly with the service, and never leaves this host. Any thread may use it.
 *
 * <pre>{@code
 * RenewingCertificate certificate =
 *     RenewingCertificate.builder()
 *         .ca("https://ca.example.org:8443")
 *         .caFile(Path.of("tls.pem"))
 *         .codeFile(Path.of("code.txt"))
 *         .folder(Path.of("/var/lib/shop/certificate"))
 *         .start();
 * HttpClient http = HttpClient.newBuilder().sslContext(certificate.sslContext()).build();
 * }</pre>
 */
public final class RenewingCertificate implements AutoCloseable {
  private final RenewalLoop loop;
  private final SSLContext context;

  private RenewingCertificate(RenewalLoop loop) {
    this.loop = loop;
    this.context = sslContext(loop.trust);
  }

  /** Begins the settings of a certificate. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Returns the context for servers and clients, which trusts as {@link #trustManager} does. After
   * a renewal, every new connection shows the new certificate, and resumes no earlier session.
   */
  public SSLContext sslContext() {
    return context;
  }

  /** As {@link #sslContext()}, for peers that this trust manager accepts. Each call makes one. */
  public SSLContext sslContext(X509TrustManager peers) {
    return RenewingTls.of(loop.keys, Objects.requireNonNull(peers), loop.changes::get);
  }

  /**
   * Returns a key manager that offers the newest certificate. In a context of your own, a session
   * that is resumed keeps the certificate that it began with, so prefer {@link #sslContext()}.
   */
  public X509ExtendedKeyManager keyManager() {
    return loop.keys;
  }

  /**
   * Returns a trust manager for the CAs that have issued the service's unexpired certificates. It
   * follows a change of the CA. It checks no revocation, and leaves it to the application which
   * names may do what.
   */
  public X509ExtendedTrustManager trustManager() {
    return loop.trust;
  }

  /**
   * Returns a read-only key store that lists the newest certificate, under an alias that changes
   * with each renewal. It takes any password.
   *
   * <p><b>Tomcat and Java's default {@code KeyManagerFactory} read a key store only once, and so
   * miss every renewal.</b> Give them {@link #sslContext()} or {@link #keyManager}. The factory
   * {@code PKIX} reads the store for each handshake.
   */
  public KeyStore keyStore() {
    return RenewingKeyStore.of(loop.keys);
  }

  /** Returns the certificate in use, followed by those of its CAs. */
  public List<X509Certificate> chain() {
    return loop.keys.newest().chain();
  }

  /** Returns when the certificate is due. The service may ask for an earlier renewal. */
  public Instant renewsAt() {
    return loop.dueAt();
  }

  /** Returns why the last check or renewal failed, until one succeeds. */
  public Optional<RuntimeException> lastFailure() {
    return loop.lastFailure();
  }

  /**
   * Renews in this thread, due or not.
   *
   * @throws EnrollmentException if the service gives no certificate; the old one stays in use
   * @throws InputException if the folder or the JWT cannot be used
   * @throws IllegalStateException after {@link #close}
   */
  public void renewNow() {
    loop.renewNow();
  }

  /** Ends the renewals, and waits for their thread. The last certificate stays usable. */
  @Override
  public void close() {
    loop.close();
  }

  @Override
  public String toString() {
    X509Certificate own = chain().get(0);
    return "RenewingCertificate[serial %s, expires %s]"
        .formatted(Certificate.serialHex(own.getSerialNumber()), own.getNotAfter().toInstant());
  }

  /**
   * The settings, which are named after the flags of {@code kegver enroll}. A value or a file that
   * cannot be used causes an {@link InputException}.
   */
  public static final class Builder {
    private @Nullable String url;
    private String trusted = "";
    private String caFingerprint = "";
    private @Nullable Supplier<Credential.Bearer> code;
    private @Nullable Supplier<Credential.Bearer> jwt;
    private @Nullable Path folder;
    private char @Nullable [] password;
    private @Nullable KeyType keyType;
    private @Nullable String subject;
    private List<String> names = List.of();
    private @Nullable String fingerprint;
    private @Nullable Duration margin;
    private boolean keepKey;
    private Duration interval = RenewalPauses.LONGEST;
    private Duration maxWait = Duration.ofMinutes(5);
    private Map<String, String> variables = System.getenv();
    private Consumer<X509Certificate> renewed = certificate -> {};
    private Consumer<RuntimeException> failed = failure -> {};

    private Builder() {}

    /** The service, as {@code https://HOST:PORT}. A filled folder remembers it, with its pin. */
    public Builder ca(String url) {
      this.url = new ServiceAddress(url, "", "").url();
      return this;
    }

    /** Trusts the service by its {@code tls.pem}, in place of Java's trust store. */
    public Builder caFile(Path file) {
      this.trusted = BoundedReads.read(file, ServiceAddress::trustedIn);
      return this;
    }

    /** Trusts the service by the SHA-256 of its TLS certificate or CA, in hexadecimal. */
    public Builder caFingerprint(String sha256) {
      this.caFingerprint = ServiceAddress.parseFingerprint("caFingerprint", sha256);
      return this;
    }

    /** The enrollment code. It is used only if there is no valid certificate at the start. */
    public Builder code(String secret) {
      Objects.requireNonNull(secret);
      this.code = () -> Credential.Bearer.parse("code", secret);
      return this;
    }

    /** As {@link #code}. The file need not exist once the folder is filled. */
    public Builder codeFile(Path file) {
      this.code =
          () ->
              BoundedReads.read(
                  file, content -> Credential.Bearer.parse("code", Text.decode(content)));
      return this;
    }

    /** Gives a workload's current JWT, in place of a code. It is asked again for each renewal. */
    public Builder jwt(Supplier<String> token) {
      this.jwt = () -> JwtFile.parse(token.get());
      return this;
    }

    /** As {@link #jwt}, from a file. A folder remembers the path, and never the token. */
    public Builder jwtFile(Path file) {
      this.jwt = () -> BoundedReads.read(file, content -> JwtFile.parse(content, file));
      return this;
    }

    /**
     * Keeps the key in a folder like that of {@code kegver enroll}, which the command may renew
     * too. Without one, nothing is written to the disk, and each start enrolls anew.
     */
    public Builder folder(Path path) {
      this.folder = path.toAbsolutePath();
      return this;
    }

    /** The password of the folder's key. */
    public Builder password(char[] secret) {
      if (secret.length == 0) {
        throw new InputException("the password is empty");
      }
      this.password = secret.clone();
      return this;
    }

    /** The key's type. The default is RSA-2048, or the first type that the service allows. */
    public Builder keyType(KeyType type) {
      this.keyType = type;
      return this;
    }

    /** The subject, such as {@code CN=shop}. The default is the one that is granted. */
    public Builder subject(String text) {
      this.subject = text;
      return this;
    }

    /** The alternative names, such as {@code shop.example.org}. The default is all granted ones. */
    public Builder san(String... texts) {
      this.names = List.of(texts);
      return this;
    }

    /** Enrolls only under the parameters with this SHA-256, in hexadecimal. */
    public Builder fingerprint(String sha256) {
      this.fingerprint = ServiceAddress.parseFingerprint("fingerprint", sha256);
      return this;
    }

    /** How long before its end a certificate is due. The default is a third of its lifetime. */
    public Builder renewBefore(Duration time) {
      this.margin = within("renewBefore", time, 1);
      return this;
    }

    /** Renews for the same key while the service allows that. The default is a new key. */
    public Builder keepKey(boolean keep) {
      this.keepKey = keep;
      return this;
    }

    /**
     * How often to ask the service about a revocation, an early renewal and its CAs. The default,
     * and the longest pause, is an hour. A due renewal does not wait for this.
     */
    public Builder checkEvery(Duration time) {
      this.interval = within("checkEvery", time, 1);
      return this;
    }

    /** How long one enrollment or renewal may pause between tries. The default is five minutes. */
    public Builder maxWait(Duration time) {
      this.maxWait = within("maxWait", time, 0);
      return this;
    }

    /**
     * The proxy for calls to the service, as {@code http://HOST:PORT}, or the empty string for
     * none. The default follows the variables {@code https_proxy} and {@code no_proxy}.
     */
    public Builder proxy(String url) {
      this.variables = Map.of("https_proxy", url);
      return this;
    }

    /** Is called with each later certificate once that is in use. Renewals wait for it. */
    public Builder onRenewal(Consumer<X509Certificate> callback) {
      this.renewed = Objects.requireNonNull(callback);
      return this;
    }

    /**
     * Is called with each failure in the background, which is then tried again. That is an {@link
     * EnrollmentException}, an {@link InputException}, or what one of your callbacks threw. The
     * library logs nothing itself.
     */
    public Builder onFailure(Consumer<RuntimeException> callback) {
      this.failed = Objects.requireNonNull(callback);
      return this;
    }

    /**
     * Enrolls, unless the folder has a valid certificate, and starts the renewals.
     *
     * @throws EnrollmentException if a certificate is needed, and the service gives none
     * @throws InputException if a setting, a file or the folder cannot be used
     */
    public RenewingCertificate start() {
      if (code != null && jwt != null) {
        throw new InputException("give only one of a code and a JWT");
      }
      KeptCertificate.Terms terms =
          new KeptCertificate.Terms(
              new LibraryContext(variables, maxWait, password),
              service(),
              Optional.ofNullable(code),
              Optional.ofNullable(jwt),
              new KeyChoices(keyType, subject, names, fingerprint),
              margin,
              keepKey);
      KeptCertificate kept;
      try {
        kept =
            folder == null
                ? KeptCertificate.inMemory(terms)
                : KeptCertificate.inFolder(terms, folder);
      } catch (ServiceException e) {
        throw RenewalLoop.typed(e);
      }
      RenewalLoop loop =
          new RenewalLoop(kept, terms, interval, new RenewalLoop.Callbacks(renewed, failed));
      RenewingCertificate certificate = new RenewingCertificate(loop);
      loop.start();
      return certificate;
    }

    private @Nullable ServiceAddress service() {
      if (!trusted.isEmpty() && !caFingerprint.isEmpty()) {
        throw new InputException("give only one of caFile and caFingerprint");
      }
      if (url == null && !(trusted + caFingerprint).isEmpty()) {
        throw new InputException(
            "caFile and caFingerprint need the service's URL; give it by ca(...)");
      }
      return url == null ? null : new ServiceAddress(url, trusted, caFingerprint);
    }

    private static Duration within(String name, Duration time, int leastSeconds) {
      if (time.toSeconds() < leastSeconds || time.toDays() > 3650) {
        throw new InputException(name + " must be from " + leastSeconds + " s to 3650 days");
      }
      return time;
    }
  }
}
