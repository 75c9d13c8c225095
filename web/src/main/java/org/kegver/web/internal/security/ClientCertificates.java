package org.kegver.web.internal.security;

import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Names;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.data.CaCertificates;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.enroll.Decisions;
import org.kegver.web.internal.enroll.RenewalLines;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.requester.Caller;
import org.kegver.web.internal.requester.Grant;
import org.kegver.web.internal.requester.Requesters;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/** Identifies a requester by its client certificate, which grants only its own names. */
@Component
record ClientCertificates(
    CaCertificates others,
    ClientRevocation revocation,
    Decisions decisions,
    Requesters requesters,
    Ledger ledger,
    Clock clock,
    RenewalLines lines) {

  /** TLS has shown that the client holds the first certificate's key. */
  Caller identify(List<X509Certificate> chain) {
    Bytes der = Pki.der(chain.get(0));
    Certificate certificate;
    Grant grant;
    try {
      certificate = Certificate.decode(der);
      grant = new Grant(Names.of(certificate));
    } catch (FormatException e) {
      throw refusal("cannot be read");
    }
    // A connection or a resumed session can outlast the certificate that began it.
    Instant now = clock.instant();
    if (now.isAfter(certificate.notAfter())) {
      throw refusal("has expired");
    }
    String hash = der.sha256().hex();
    var shown = new Caller.ClientCertificate(hash, certificate.key().hash().hex());
    Optional<String> flaw = lines.flaw(shown);
    if (flaw.isPresent()) {
      throw refusal(flaw.orElseThrow());
    }
    Optional<String> ours = decisions.holderOf(der);
    // Anyone can turn an ECDSA signature into a second valid one, and so change the hash.
    if (ours.isEmpty() && decisions.hasSerialAndKeyOf(certificate)) {
      throw refusal("is an altered copy of one in the ledger");
    }
    if (ours.isEmpty()) {
      revocation.check(
          others
              .path(chain)
              .orElseThrow(
                  () -> refusal("is neither in the ledger nor from a CA that may enroll")));
    }
    return new Caller(
        ours.orElseGet(() -> register(certificate, grant)), grant, Optional.of(shown));
  }

  /** Another CA's subject stays the same requester when that CA renews its certificate. */
  private String register(Certificate certificate, Grant grant) {
    Json identity =
        new Json()
            .put("issuer", certificate.issuer().text())
            .put("subject", grant.subject())
            .put("names", grant.names().stream().sorted().toList());
    String id = "cert-" + Bytes.utf8(identity.toString()).sha256().hex();
    if (requesters.find(id).isEmpty()) {
      String label = grant.subject().isEmpty() ? String.join(", ", grant.names()) : grant.subject();
      ledger.run(writer -> requesters.ensure(writer, id, label, grant));
    }
    return id;
  }

  private static Refusal refusal(String clause) {
    return new Refusal(
        HttpStatus.UNAUTHORIZED,
        "bad-credentials",
        "The client certificate " + clause + ". Enroll with a new code and --force.");
  }
}
