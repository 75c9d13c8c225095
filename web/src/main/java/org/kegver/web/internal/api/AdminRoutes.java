package org.kegver.web.internal.api;

import jakarta.servlet.http.HttpServletRequest;
import java.security.Principal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.kegver.sibling.base.Json;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.params.ParameterRotation;
import org.kegver.web.internal.params.ParameterSets;
import org.kegver.web.internal.requester.Grant;
import org.kegver.web.internal.requester.Requester;
import org.kegver.web.internal.requester.Requesters;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The administrator's routes. Each change is recorded in the ledger. */
@RestController
@RequestMapping("/api/v1/admin")
record AdminRoutes(Requesters requesters, ParameterRotation rotation, ParameterSets sets) {
  private static final int DEFAULT_DAYS = 7;

  record CodeOrder(
      @Nullable String label,
      @Nullable String subject,
      @Nullable List<@Nullable String> names,
      @Nullable Integer days,
      @Nullable Integer uses) {}

  record CodeOrders(@Nullable List<@Nullable CodeOrder> codes) {}

  record Distrust(@Nullable Instant from, @Nullable String reason) {}

  @PostMapping("/codes")
  ResponseEntity<byte[]> codes(Principal actor, HttpServletRequest request) {
    List<Requesters.Order> orders = new ArrayList<>();
    for (CodeOrder order :
        Objects.requireNonNullElse(
            Http.json(request, CodeOrders.class).codes(), List.<CodeOrder>of())) {
      try {
        orders.add(order(order));
      } catch (Refusal refusal) {
        throw refusal.with("index", orders.size());
      }
    }
    List<Json> made =
        requesters.create(actor.getName(), orders).stream().map(AdminRoutes::describe).toList();
    return Http.json(HttpStatus.CREATED, new Json().put("codes", made));
  }

  @PostMapping("/requesters/{id}/reset-attempts")
  ResponseEntity<Void> resetAttempts(Principal actor, @PathVariable String id) {
    requesters.resetAttempts(actor.getName(), id);
    return ResponseEntity.noContent().build();
  }

  @PostMapping("/requesters/{id}/disable")
  ResponseEntity<Void> disable(Principal actor, @PathVariable String id) {
    requesters.disable(actor.getName(), id);
    return ResponseEntity.noContent().build();
  }

  @PostMapping("/parameters")
  ResponseEntity<byte[]> rotate(Principal actor) {
    return Http.json(
        HttpStatus.CREATED,
        new Json().put("fingerprint", rotation.rotate(actor.getName()).fingerprint()));
  }

  @PostMapping("/parameters/{fingerprint}/distrust")
  ResponseEntity<Void> distrust(
      Principal actor, @PathVariable String fingerprint, HttpServletRequest request) {
    Distrust distrust = Http.json(request, Distrust.class);
    if (distrust.from() == null) {
      throw Refusal.badInput("The field from is missing.");
    }
    sets.distrust(actor.getName(), fingerprint, distrust.from(), text(distrust.reason()));
    return ResponseEntity.noContent().build();
  }

  private static Requesters.Order order(@Nullable CodeOrder order) {
    if (order == null) {
      throw Refusal.badInput("A code must be a JSON object.");
    }
    List<String> names =
        order.names() == null ? List.of() : order.names().stream().map(AdminRoutes::text).toList();
    return new Requesters.Order(
        text(order.label()),
        Grant.parse(text(order.subject()), names),
        Duration.ofDays(Objects.requireNonNullElse(order.days(), DEFAULT_DAYS)),
        Objects.requireNonNullElse(order.uses(), 1));
  }

  private static Json describe(Requesters.Created created) {
    Requester requester = created.requester();
    return new Json()
        .put("requester", requester.id())
        .put("label", requester.label())
        .put("code", created.code())
        .put("subject", requester.grant().subject())
        .put("names", requester.grant().names())
        .put("expiresAt", requester.code().map(Requester.Code::expiresAt))
        .put("uses", requester.code().map(Requester.Code::maxUses));
  }

  private static String text(@Nullable String value) {
    return Objects.requireNonNullElse(value, "");
  }
}
