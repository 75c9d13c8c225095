package org.kegver.web.internal.api;

import java.util.List;
import java.util.Optional;
import org.kegver.Parameters;
import org.kegver.sibling.base.Json;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.params.ParameterSets;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The parameters, which anyone may read. */
@RestController
@RequestMapping("/api/v1")
record PublicRoutes(ParameterSets sets) {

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
    ParameterSets.Stored set =
        sets.find(fingerprint).orElseThrow(() -> Refusal.notFound("parameter set"));
    return Http.text(HttpStatus.OK, Http.PEM, set.parameters().pem());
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
