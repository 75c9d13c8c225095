package org.kegver.web.internal.api;

import java.security.cert.X509Certificate;
import java.util.List;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Json;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.enroll.CertificateStatuses;
import org.kegver.web.internal.issuer.CaKeys;
import org.kegver.web.internal.issuer.Crls;
import org.kegver.web.internal.issuer.Issuer;
import org.kegver.web.internal.issuer.IssuingCas;
import org.kegver.web.internal.tls.ServerTls;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** What anyone may read about the CAs and their certificates. */
@RestController
@RequestMapping("/api/v1")
record CaRoutes(
    Issuer issuer,
    IssuingCas cas,
    CaKeys keys,
    Crls crls,
    CertificateStatuses statuses,
    ServerTls tls) {

  @GetMapping("/ca/certificates")
  ResponseEntity<byte[]> certificates() {
    return Http.text(
        HttpStatus.OK, "application/pem-certificate-chain", Pki.pemOf(issuer.clientCas()));
  }

  @GetMapping("/ca/tls")
  ResponseEntity<byte[]> trustedForTls() {
    List<X509Certificate> trusted = tls.trusted();
    if (trusted.isEmpty()) {
      throw Refusal.notFound("TLS anchor");
    }
    return Http.text(HttpStatus.OK, Http.PEM, Pki.pemOf(trusted));
  }

  @GetMapping("/ca/crl")
  ResponseEntity<byte[]> presentCrl() {
    return answer(crls.present());
  }

  @GetMapping("/ca/issuers")
  ResponseEntity<byte[]> issuers() {
    return Http.json(
        HttpStatus.OK, new Json().put("issuers", cas.all().stream().map(this::describe).toList()));
  }

  @GetMapping("/ca/issuers/{id}/crl")
  ResponseEntity<byte[]> crl(@PathVariable String id) {
    return answer(crls.of(id));
  }

  @GetMapping("/ca/status/{certificateHash}")
  ResponseEntity<byte[]> status(@PathVariable String certificateHash) {
    return Http.json(
        HttpStatus.OK, statuses.of(certificateHash).put("tlsAnchors", Pki.pemOf(tls.anchors())));
  }

  private Json describe(IssuingCas.Ca ca) {
    return new Json()
        .put("id", ca.id())
        .put("subject", ca.certificate().getSubjectX500Principal().getName())
        .put("issuer", ca.issuer())
        .put("present", issuer.isPresentCa(ca.id()))
        .put("hasKey", keys.has(ca.id()))
        .put("lastExpiry", ca.lastExpiry())
        .put("crlUrl", ca.crlUrl())
        .put("chain", Pki.pemOf(ca.chain()));
  }

  private static ResponseEntity<byte[]> answer(Bytes crl) {
    return ResponseEntity.ok()
        .contentType(MediaType.parseMediaType("application/pkix-crl"))
        .body(crl.toArray());
  }
}
