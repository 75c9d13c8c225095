package org.kegver.web.internal.api;

import jakarta.servlet.http.HttpServletRequest;
import java.security.Principal;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.kegver.internal.Json;
import org.kegver.web.internal.Pasted;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.enroll.RevocationTargets;
import org.kegver.web.internal.enroll.Revocations;
import org.kegver.web.internal.issuer.RevocationReason;
import org.kegver.web.internal.requester.Caller;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.Authentication;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Revoking certificates, for administrators and for holders. */
@RestController
@RequestMapping("/api/v1")
final class RevocationRoutes {
  record Compromise(
      @Nullable String reason, @Nullable Boolean onlyThisKey, @Nullable Boolean dryRun) {}

  record Order(
      @Nullable String serial,
      @Nullable String requester,
      @Nullable String reason,
      @Nullable Boolean onlyThisKey,
      @Nullable Boolean dryRun) {}

  private final Revocations revocations;
  private final RevocationTargets targets;

  RevocationRoutes(Revocations revocations, RevocationTargets targets) {
    this.revocations = revocations;
    this.targets = targets;
  }

  @PostMapping("/admin/keys/{keyHash}/compromise")
  ResponseEntity<byte[]> compromise(
      Principal actor, @PathVariable String keyHash, HttpServletRequest request) {
    String key = Pasted.hash(keyHash, "A key hash");
    Compromise order = Http.json(request, Compromise.class);
    Json outcome =
        run(
            actor.getName(),
            Objects.requireNonNullElse(order.reason(), ""),
            order.dryRun(),
            () -> targets.key(key, !Boolean.TRUE.equals(order.onlyThisKey())));
    return Http.json(HttpStatus.OK, new Json().put("keyHash", key).putAll(outcome));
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
    Json outcome =
        who.getPrincipal() instanceof Caller holder
            ? run(
                holder.requesterId(), reason.toString(), order.dryRun(), own(holder, order, reason))
            : run(who.getName(), reason.toString(), order.dryRun(), any(order, reason));
    return Http.json(HttpStatus.OK, outcome);
  }

  private Supplier<RevocationTargets.Target> own(
      Caller holder, Order order, RevocationReason reason) {
    if (order.requester() != null) {
      throw notOwn();
    }
    return () ->
        targets.own(
            holder.certificate().orElseThrow(),
            Optional.ofNullable(order.serial()),
            reason,
            !Boolean.TRUE.equals(order.onlyThisKey()));
  }

  private Supplier<RevocationTargets.Target> any(Order order, RevocationReason reason) {
    String serial = order.serial();
    String requester = order.requester();
    if (serial != null && requester == null) {
      return () -> targets.serial(serial, reason, !Boolean.TRUE.equals(order.onlyThisKey()));
    }
    if (requester != null && serial == null) {
      return () -> targets.requester(requester, reason);
    }
    throw Refusal.badInput("Name either a serial number or a requester.");
  }

  private Json run(
      String actor,
      String note,
      @Nullable Boolean dryRun,
      Supplier<RevocationTargets.Target> target) {
    Revocations.Outcome outcome =
        Boolean.TRUE.equals(dryRun)
            ? revocations.preview(target.get())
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
        .put("enrollment", certificate.enrollment())
        .put("serial", certificate.serial())
        .put("subject", certificate.subject())
        .put("reason", certificate.reason())
        .put("revokedAt", certificate.revokedAt())
        .put("owed", certificate.owed())
        .put("already", certificate.already());
  }
}
