package org.kegver.web.internal.start;

import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.kegver.InputException;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.DistinguishedName;
import org.kegver.sibling.pkix.Names;
import org.kegver.web.internal.data.ClientTrust;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.KeyAndChain;
import org.kegver.web.internal.data.Pki;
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
 * The service's TLS, from the data folder's tls.pem. That certificate is self-signed, because a
 * requester with the right name could pose as the service if both had the same CA.
 */
@Component
final class ServerTls implements SslBundleRegistrar {
  /** The most that Apple's systems accept. */
  private static final Duration LIFE = Duration.ofDays(825);

  private static final Duration NOTICE = Duration.ofDays(30);
  private static final Logger LOG = LoggerFactory.getLogger(ServerTls.class);

  private final KeyAndChain identity;
  private final List<X509Certificate> clientCas;

  ServerTls(DataFolder folder, TlsSettings settings, List<ClientTrust> trusts, Clock clock) {
    Names names = names(settings.names());
    this.identity =
        KeyAndChain.ensure(
            folder,
            "tls",
            "KEGVER service",
            clock.instant(),
            LIFE,
            server ->
                server
                    .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
                    .addExtension(
                        Extension.extendedKeyUsage,
                        false,
                        new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth))
                    .addExtension(
                        Extension.subjectAlternativeName,
                        false,
                        AltName.encode(names.altNames()).toArray()));
    warnIfUnfit(names, clock.instant());
    this.clientCas =
        trusts.stream().flatMap(trust -> trust.clientCas().stream()).distinct().toList();
  }

  X509Certificate certificate() {
    return identity.certificate();
  }

  @Override
  public void registerBundles(SslBundleRegistry registry) {
    registry.registerBundle(
        "kegver",
        SslBundle.of(
            new PemSslStoreBundle(
                PemSslStore.of(identity.chain(), identity.key()),
                PemSslStore.of(clientCas, null))));
  }

  /** The certificate is never replaced unasked, because clients have pinned it. */
  private void warnIfUnfit(Names wanted, Instant now) {
    String remedy = "replace tls.pem and tls-key.pem, or delete both to have new ones made";
    Instant end = certificate().getNotAfter().toInstant();
    if (now.plus(NOTICE).isAfter(end)) {
      LOG.warn("the TLS certificate ends at {}; {}", end, remedy);
    }
    Names held =
        FormatException.asInput(
            "tls.pem: ", () -> Names.of(Certificate.decode(Pki.der(certificate()))));
    if (held.firstMissing(wanted).isPresent()) {
      LOG.warn("the TLS certificate lacks a name of kegver.tls.names; correct that, or {}", remedy);
    }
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
