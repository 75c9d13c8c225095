package org.kegver.web.internal.issuer;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.kegver.Receipt;
import org.kegver.evidence.sibling.ledger.Profile;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Request;
import org.kegver.web.internal.data.Pki;
import org.springframework.core.annotation.Order;

/** Signs TLS certificates with the data folder's ca-key.pem, or with a shared key. */
record BuiltInCa(CaKey caKey, CaSettings settings, PublicAddresses addresses, Clock clock)
    implements Issuer {
  static final String NAME = "built-in";

  /** Certificates start this much early, for clients whose clocks are behind. */
  static final Duration BACKDATING = Duration.ofMinutes(1);

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<X509Certificate> clientCas() {
    return caKey.chain();
  }

  @Override
  public Duration longestAnswer() {
    return Duration.ofSeconds(10).plus(caKey.longestWait());
  }

  @Override
  public Optional<String> obstacle() {
    return invalidity(clock.instant())
        .or(
            () ->
                caKey.isAvailable()
                    ? Optional.empty()
                    : Optional.of(CaKey.UnavailableException.MESSAGE));
  }

  @Override
  public Answer issue(Order order) {
    Instant now = clock.instant();
    // Unavailable lets the requester keep its key, and retry once the CA has been replaced.
    Optional<String> invalidity = invalidity(now);
    if (invalidity.isPresent()) {
      return new Unavailable(invalidity.orElseThrow());
    }
    try {
      Bytes certificate = sign(order, now);
      chain().checkPath(certificate, now);
      return new Issued(certificate, caKey.chain().stream().map(Pki::der).toList());
    } catch (FormatException e) {
      return new Refused("Clients would reject this certificate: " + e.getMessage() + ".");
    } catch (CaKey.UnavailableException e) {
      return new Unavailable(CaKey.UnavailableException.MESSAGE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Bytes sign(Order order, Instant now) throws IOException, FormatException {
    Request request = order.request();
    SubjectPublicKeyInfo key =
        SubjectPublicKeyInfo.getInstance(request.key().canonical().toArray());
    Duration lifetime =
        order.profile().map(Profile::lifetime).map(Duration::parse).orElse(settings.lifetime());
    Instant end = Collections.min(List.of(now.plus(lifetime), chain().end()));
    X509v3CertificateBuilder builder =
        new X509v3CertificateBuilder(
            caKey.name(),
            Pki.newSerial(),
            Date.from(now.minus(BACKDATING)),
            Date.from(end),
            X500Name.getInstance(request.subject().encoded().toArray()),
            key);
    TlsProfile.addUse(builder, order, key, chain());
    addresses.keepUntil(end);
    TlsProfile.addIssuer(
        builder,
        caKey,
        addresses.certificateUrl(caKey.id()),
        settings.crlUrl().isEmpty() ? addresses.crlUrl(caKey.id()) : settings.crlUrl());
    if (order.receipt().isPresent()) {
      builder.addExtension(
          new ASN1ObjectIdentifier(Receipt.OID), false, order.receipt().orElseThrow().toArray());
    }
    return Bytes.of(builder.build(caKey.signer()).getEncoded());
  }

  private CaChain chain() {
    return new CaChain(caKey.chain());
  }

  private Optional<String> invalidity(Instant now) {
    try {
      chain().checkValidAt(now);
      return Optional.empty();
    } catch (FormatException e) {
      return Optional.of("The CA cannot issue: " + e.getMessage() + ".");
    }
  }
}
