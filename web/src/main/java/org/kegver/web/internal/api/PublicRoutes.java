package org.kegver.web.internal.api;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.kegver.Parameters;
import org.kegver.internal.Json;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.enroll.Revocations;
import org.kegver.web.internal.issuer.BuiltInCa;
import org.kegver.web.internal.issuer.Issuer;
import org.kegver.web.internal.params.ParameterSets;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** What anyone may read. */
@RestController
@RequestMapping("/api/v1")
final class PublicRoutes {
  private final ParameterSets sets;
  private final Issuer issuer;
  private final Revocations revocations;

  PublicRoutes(ParameterSets sets, Issuer issuer, Revocations revocations) {
    this.sets = sets;
    this.issuer = issuer;
    this.revocations = revocations;
  }

  @GetMapping("/parameters")
  ResponseEntity<byte[]> parameters() {
    List<ParameterSets.Stored> stored = sets.all();
    Optional<ParameterSets.Stored> current = sets.currentOf(stored);
    List<Json> all =
        stored.stream().map(set -> describe(set, current.equals(Optional.of(set)))).toList();
    return Http.json(HttpStatus.OK, new Json().put("parameters", all));
  }

  @GetMapping("/parameters/current")
  ResponseEntity<byte[]> current() {
    return Http.text(HttpStatus.OK, Http.PEM, sets.requireCurrent().parameters().pem());
  }

  @GetMapping("/parameters/{fingerprint}")
  ResponseEntity<byte[]> one(@PathVariable String fingerprint) {
    return Http.text(
        HttpStatus.OK,
        Http.PEM,
        sets.find(fingerprint)
            .orElseThrow(() -> Refusal.notFound("parameter set"))
            .parameters()
            .pem());
  }

  @GetMapping("/ca/certificates")
  ResponseEntity<byte[]> certificates() {
    return Http.text(
        HttpStatus.OK,
        "application/pem-certificate-chain",
        Pki.pem(issuer.clientCas().stream().map(Pki::der).toList()));
  }

  @GetMapping("/ca/crl")
  ResponseEntity<byte[]> crl() throws IOException {
    if (!(issuer instanceof BuiltInCa ca)) {
      throw Refusal.notFound("list here: the issuer publishes its own");
    }
    return ResponseEntity.ok()
        .contentType(MediaType.parseMediaType("application/pkix-crl"))
        .body(ca.crl(revocations.revokedSerials()));
  }

  private static Json describe(ParameterSets.Stored set, boolean current) {
    Parameters parameters = set.parameters();
    return new Json()
        .put("fingerprint", parameters.fingerprint())
        .put("name", parameters.name())
        .put("notBefore", parameters.notBefore())
        .put("notAfter", parameters.notAfter())
        .put("current", current)
        .put("auditOnly", !set.ours())
        .put("distrustedFrom", set.distrustedFrom());
  }
}
