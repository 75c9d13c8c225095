package org.kegver.web.internal.api;

import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.kegver.sibling.base.Json;
import org.kegver.web.internal.HexInput;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.enroll.OutsideRevocations;
import org.kegver.web.internal.enroll.RevocationTargets;
import org.kegver.web.internal.enroll.Revocations;
import org.kegver.web.internal.issuer.RevocationReason;
import org.kegver.web.internal.requester.Actor;
import org.kegver.web.internal.requester.Caller;
import org.kegver.web.internal.requester.Teams;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.Authentication;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Revoking certificates, for administrators, teams and holders. */
@RestController
@RequestMapping("/api/v1")
record RevocationRoutes(
    Revocations revocations, RevocationTargets targets, Teams teams, OutsideRevocations outside) {
  record Compromise(
      @Nullable String reason, @Nullable Boolean onlyThisKey, @Nullable Boolean dryRun) {}

  record Statement(@Nullable List<@Nullable String> serials, @Nullable String note) {}

  record Order(
      @Nullable String serial,
      @Nullable String requester,
      @Nullable String reason,
      @Nullable Boolean onlyThisKey,
      @Nullable Boolean dryRun) {}

  @PostMapping("/admin/keys/{keyHash}/compromise")
  ResponseEntity<byte[]> compromise(
      Authentication who, @PathVariable String keyHash, HttpServletRequest request) {
    String key = HexInput.hash(keyHash, "A key hash");
    Compromise order = Http.json(request, Compromise.class);
    Json outcome =
        run(
            teams.actor(who),
            Objects.requireNonNullElse(order.reason(), ""),
            order.dryRun(),
            () -> targets.key(key, !Boolean.TRUE.equals(order.onlyThisKey())));
    return Http.json(HttpStatus.OK, new Json().put("keyHash", key).putAll(outcome));
  }

  @PostMapping("/admin/enrollments/{id}/revoked-elsewhere")
  ResponseEntity<byte[]> recordRevocation(
      Authentication who, @PathVariable long id, HttpServletRequest request) {
    Statement statement = Http.json(request, Statement.class);
    List<@Nullable String> given = statement.serials();
    List<String> serials =
        given == null
            ? List.of()
            : given.stream().map(serial -> Objects.requireNonNullElse(serial, "")).toList();
    boolean changed =
        outside.record(
            teams.actor(who).name(), id, serials, Objects.requireNonNullElse(statement.note(), ""));
    return Http.json(HttpStatus.OK, new Json().put("enrollment", id).put("already", !changed));
  }

  @PostMapping("/revocations")
  ResponseEntity<byte[]> revoke(Authentication who, HttpServletRequest request) {
    // Many hosts may share a code, so a code does not show whose certificate is meant.
    if (who.getPrincipal() instanceof Caller caller && caller.usesCode()) {
      throw notOwn();
    }
    Order order = Http.json(request, Order.class);
    RevocationReason reason =
        RevocationReason.parse(Objects.requireNonNullElse(order.reason(), ""));
    if (Boolean.TRUE.equals(order.onlyThisKey())
        && (reason != RevocationReason.KEY_COMPROMISE || order.requester() != null)) {
      throw Refusal.badInput("Only a key compromise of one certificate can be kept to its key.");
    }
    boolean wholeLine = !Boolean.TRUE.equals(order.onlyThisKey());
    String serial = order.serial();
    String requester = order.requester();
    Actor actor =
        who.getPrincipal() instanceof Caller own
            ? Actor.unlimited(own.requesterId())
            : teams.actor(who);
    Supplier<RevocationTargets.Target> target;
    if (who.getPrincipal() instanceof Caller holder) {
      if (requester != null) {
        throw notOwn();
      }
      Caller.ClientCertificate shown = holder.certificate().orElseThrow();
      target = () -> targets.own(shown, Optional.ofNullable(serial), reason, wholeLine);
    } else if (serial != null && requester == null) {
      target = () -> targets.serial(actor, serial, reason, wholeLine);
    } else if (requester != null && serial == null) {
      target = () -> targets.requester(actor, requester, reason);
    } else {
      throw Refusal.badInput("Name either a serial number or a requester.");
    }
    return Http.json(HttpStatus.OK, run(actor, reason.toString(), order.dryRun(), target));
  }

  private Json run(
      Actor actor,
      String note,
      @Nullable Boolean dryRun,
      Supplier<RevocationTargets.Target> target) {
    Revocations.Outcome outcome =
        Boolean.TRUE.equals(dryRun)
            ? revocations.preview(actor, target.get())
            : revocations.revoke(actor, note, target);
    return new Json()
        .put(
            "certificates",
            outcome.certificates().stream().map(RevocationRoutes::describe).toList())
        .put("revoked", outcome.revoked())
        .put("owed", outcome.owed())
        .put("elsewhere", outcome.elsewhere());
  }

  private static Refusal notOwn() {
    return new Refusal(
        HttpStatus.FORBIDDEN,
        "forbidden",
        "A holder revokes with its certificate, and only its own. Anything else takes an administrator's token.");
  }

  private static Json describe(Revocations.Reached certificate) {
    return new Json()
        .put("enrollment", certificate.row().seq())
        .put("serial", certificate.serial())
        .put("subject", certificate.row().subject())
        .put("reason", certificate.reason())
        .put("revokedAt", certificate.row().revokedAt())
        .put("owed", certificate.row().revocationOwed())
        .put("already", certificate.already());
  }
}
