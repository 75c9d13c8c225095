package org.kegver.web.internal.api;

import jakarta.servlet.http.HttpServletRequest;
import java.security.Principal;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.kegver.Parameters;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.setup.SetupStatement;
import org.kegver.web.internal.Reasons;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.params.JointParameters;
import org.kegver.web.internal.params.ParameterRotation;
import org.kegver.web.internal.params.ParameterSets;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The parameter sets, which anyone may read and an administrator changes. */
@RestController
@RequestMapping("/api/v1")
record ParameterRoutes(ParameterSets sets, ParameterRotation rotation, JointParameters joint) {
  record Distrust(@Nullable Instant from, @Nullable String reason) {}

  record GoingAlone(@Nullable String reason) {}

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
    return Http.text(HttpStatus.OK, Http.PEM, find(fingerprint).parameters().pem());
  }

  @GetMapping("/parameters/current/statements")
  ResponseEntity<byte[]> currentStatements() {
    return statementsOf(sets.requireCurrent());
  }

  @GetMapping("/parameters/{fingerprint}/statements")
  ResponseEntity<byte[]> statements(@PathVariable String fingerprint) {
    return statementsOf(find(fingerprint));
  }

  @PostMapping("/admin/parameters")
  ResponseEntity<byte[]> rotate(Principal actor) {
    return made(rotation.rotate(actor.getName()));
  }

  @PostMapping("/admin/parameters/alone")
  ResponseEntity<byte[]> rotateAlone(Principal actor, HttpServletRequest request) {
    String reason = Objects.requireNonNullElse(Http.json(request, GoingAlone.class).reason(), "");
    return made(rotation.rotate(actor.getName(), Optional.of(Reasons.checked(reason))));
  }

  @PostMapping("/admin/parameters/joint")
  ResponseEntity<byte[]> install(Principal actor, HttpServletRequest request) {
    JointParameters.Installed set = joint.install(actor.getName(), List.of(Http.body(request)));
    return Http.json(
        set.added() ? HttpStatus.CREATED : HttpStatus.OK,
        new Json()
            .put("fingerprint", set.fingerprint())
            .put("added", set.added())
            .put("current", set.current())
            .put("currentFrom", set.currentFrom().filter(from -> !set.current())));
  }

  @PostMapping("/admin/parameters/{fingerprint}/distrust")
  ResponseEntity<Void> distrust(
      Principal actor, @PathVariable String fingerprint, HttpServletRequest request) {
    Distrust distrust = Http.json(request, Distrust.class);
    if (distrust.from() == null) {
      throw Refusal.badInput("The field from is missing.");
    }
    sets.distrust(
        actor.getName(),
        fingerprint,
        distrust.from(),
        Objects.requireNonNullElse(distrust.reason(), ""));
    return ResponseEntity.noContent().build();
  }

  private ParameterSets.Stored find(String fingerprint) {
    return sets.find(fingerprint).orElseThrow(() -> Refusal.notFound("parameter set"));
  }

  private static ResponseEntity<byte[]> statementsOf(ParameterSets.Stored set) {
    if (!set.hasStatements()) {
      throw new Refusal(
          HttpStatus.NOT_FOUND, "not-found", "These parameters came with no setup statements.");
    }
    return Http.text(
        HttpStatus.OK,
        Http.PEM,
        set.statements().stream().map(SetupStatement::pem).collect(Collectors.joining()));
  }

  private static ResponseEntity<byte[]> made(Parameters set) {
    return Http.json(HttpStatus.CREATED, new Json().put("fingerprint", set.fingerprint()));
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
        .put("distrustedFrom", set.distrustedFrom())
        .put("hasStatements", set.hasStatements());
  }
}
