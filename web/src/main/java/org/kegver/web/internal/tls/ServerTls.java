package org.kegver.web.internal.tls;

import java.io.IOException;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPublicKey;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.io.FileErrors;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.DistinguishedName;
import org.kegver.sibling.pkix.Names;
import org.kegver.web.internal.data.ClientTrust;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.KeyAndChain;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.data.StorageKey;
import org.kegver.web.internal.security.TlsSettings;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.ssl.SslBundleRegistrar;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundleRegistry;
import org.springframework.boot.ssl.pem.PemSslStore;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.stereotype.Component;

/**
 * The service's TLS, from the data folder's tls.pem. An operator's own certificate is served as it
 * is. The one that the first start makes is served to its end, because clients may have pinned it
 * alone, and after it come certificates from the {@link TlsAnchors}. None comes from the issuing
 * CA, since a requester with the right name could then pose as the service.
 */
@Component
public final class ServerTls implements SslBundleRegistrar {
  private static final String BUNDLE = "kegver";
  private static final String FILE = "tls.pem";
  private static final String FIRST_NAME = "KEGVER service";

  /** The most that Apple's systems accept. */
  private static final Duration FIRST_LIFE = Duration.ofDays(825);

  /** What clients have pinned is given up this long before its end, so that no gap opens. */
  private static final Duration HANDOVER = Duration.ofMinutes(10);

  private static final Duration RENEWAL_MARGIN = Duration.ofDays(30);
  private static final Logger LOG = LoggerFactory.getLogger(ServerTls.class);

  /**
   * What is in use.
   *
   * @param files what tls.pem and tls-key.pem hold
   * @param anchors empty with an operator's own certificate
   * @param pin the certificate by which clients know the service now
   */
  private record State(
      KeyAndChain files, List<X509Certificate> anchors, X509Certificate pin, KeyAndChain served) {}

  private final DataFolder folder;
  private final StorageKey storageKey;
  private final Names names;
  private final Clock clock;
  private final List<X509Certificate> clientCas;
  private volatile State state;
  private volatile @Nullable SslBundleRegistry registry;

  ServerTls(
      DataFolder folder,
      StorageKey storageKey,
      TlsSettings settings,
      List<ClientTrust> trusts,
      Clock clock) {
    this.folder = folder;
    this.storageKey = storageKey;
    this.names = names(settings.names());
    this.clock = clock;
    this.clientCas =
        trusts.stream().flatMap(trust -> trust.clientCas().stream()).distinct().toList();
    List<AltName> hosts = names.altNames();
    KeyAndChain files =
        KeyAndChain.ensure(
            folder,
            "tls",
            FIRST_NAME,
            clock.instant(),
            FIRST_LIFE,
            server -> TlsAnchors.addServerUse(server, hosts));
    this.state = choose(files, Optional.empty());
    publishAnchors();
    if (namesOf(state.served().certificate()).firstMissing(names).isPresent()) {
      LOG.warn(
          "the TLS certificate lacks a name of kegver.tls.names; correct that, or replace tls.pem and tls-key.pem, or delete both to have new ones made");
    }
  }

  /** The certificate by which clients know the service now: its own, or the anchor above that. */
  public X509Certificate pin() {
    return state.pin();
  }

  /** The present anchor and its successor, or none with an operator's own certificate. */
  public List<X509Certificate> anchors() {
    return state.anchors();
  }

  /** The chain that is served, if it is the operator's own and so must be renewed by a person. */
  public List<X509Certificate> operatorsChain() {
    State now = state;
    return now.anchors().isEmpty() ? now.served().chain() : List.of();
  }

  /** All that a client should trust, or nothing with an operator's own certificate. */
  public List<X509Certificate> trusted() {
    State now = state;
    return now.anchors().isEmpty()
        ? List.of()
        : Stream.concat(Stream.of(now.files().certificate()), now.anchors().stream()).toList();
  }

  /** Reads the files again, renews what is due, and gives new connections the result. */
  public synchronized void refresh() {
    State before = state;
    Optional<KeyAndChain> files = readFiles();
    State next = choose(files.orElse(before.files()), Optional.of(before.served()));
    SslBundleRegistry bundles = registry;
    if (bundles != null && !next.served().chain().equals(before.served().chain())) {
      bundles.updateBundle(BUNDLE, bundle(next));
      LOG.atInfo()
          .addKeyValue("expires", next.served().certificate().getNotAfter().toInstant())
          .log("serving a new TLS certificate");
    }
    state = next;
    // Files that could not be read may be half replaced, and must be left alone.
    if (files.isPresent() && !next.anchors().equals(before.anchors())) {
      publishAnchors();
    }
  }

  @Override
  public void registerBundles(SslBundleRegistry bundles) {
    bundles.registerBundle(BUNDLE, bundle(state));
    this.registry = bundles;
  }

  private Optional<KeyAndChain> readFiles() {
    try {
      return Optional.of(KeyAndChain.read(folder, "tls"));
    } catch (InputException e) {
      LOG.atWarn()
          .addKeyValue("reason", e.getMessage())
          .log("the TLS files cannot be used, so the earlier ones stay in use");
      return Optional.empty();
    }
  }

  private SslBundle bundle(State of) {
    // TLS needs one anchor. The service's own certificate is no credential, so it admits nobody.
    List<X509Certificate> accepted =
        clientCas.isEmpty() ? List.of(of.served().certificate()) : clientCas;
    return SslBundle.of(
        new PemSslStoreBundle(
            PemSslStore.of(of.served().chain(), of.served().key()),
            PemSslStore.of(accepted, null)));
  }

  private State choose(KeyAndChain files, Optional<KeyAndChain> served) {
    X509Certificate first = files.certificate();
    if (!isMadeHere(first)) {
      return new State(files, List.of(), first, files);
    }
    Instant now = clock.instant();
    List<KeyAndChain> anchors = new TlsAnchors(storageKey, files).validAt(now.plus(HANDOVER));
    List<X509Certificate> published = anchors.stream().map(KeyAndChain::certificate).toList();
    if (now.plus(HANDOVER).isBefore(first.getNotAfter().toInstant())) {
      return new State(files, published, first, new KeyAndChain(files.key(), List.of(first)));
    }
    // The oldest anchor signs, because the most clients know it.
    KeyAndChain anchor = anchors.get(0);
    List<AltName> hosts =
        Stream.concat(namesOf(first).altNames().stream(), names.altNames().stream())
            .distinct()
            .toList();
    return new State(
        files,
        published,
        anchor.certificate(),
        served
            .filter(old -> old.chain().contains(anchor.certificate()))
            .filter(old -> !isDue(old.certificate(), anchor.certificate(), now))
            .orElseGet(() -> TlsAnchors.issue(anchor, hosts, now)));
  }

  private static boolean isDue(X509Certificate server, X509Certificate anchor, Instant now) {
    Instant end = server.getNotAfter().toInstant();
    return now.isBefore(server.getNotBefore().toInstant())
        || (now.plus(RENEWAL_MARGIN).isAfter(end)
            && end.isBefore(anchor.getNotAfter().toInstant()));
  }

  private static boolean isMadeHere(X509Certificate first) {
    return first.getSubjectX500Principal().getName().equals("CN=" + FIRST_NAME)
        && first.getSubjectX500Principal().equals(first.getIssuerX500Principal())
        && first.getPublicKey() instanceof ECPublicKey
        && Duration.between(first.getNotBefore().toInstant(), first.getNotAfter().toInstant())
            .equals(FIRST_LIFE);
  }

  /** Keeps tls.pem the one file to give to clients. A folder that is read-only stops nothing. */
  private void publishAnchors() {
    List<X509Certificate> trusted = trusted();
    if (trusted.isEmpty() || trusted.equals(state.files().chain())) {
      return;
    }
    try {
      folder.replace(FILE, Pki.pemOf(trusted));
    } catch (IOException e) {
      LOG.atWarn()
          .addKeyValue("reason", FileErrors.cause(e))
          .log("the anchors cannot be added to tls.pem; give clients /api/v1/ca/tls instead");
    }
  }

  private static Names namesOf(X509Certificate certificate) {
    return FormatException.asInput(
        FILE + ": ", () -> Names.of(Certificate.decode(Pki.der(certificate))));
  }

  private static Names names(List<String> texts) {
    if (texts.isEmpty()) {
      throw new InputException("kegver.tls.names is empty");
    }
    return new Names(
        DistinguishedName.EMPTY,
        texts.stream()
            .map(
                text ->
                    FormatException.asInput("kegver.tls.names: ", () -> AltName.parseHost(text)))
            .toList());
  }
}
