package org.kegver.web.internal.api;

import jakarta.servlet.http.HttpServletRequest;
import java.security.Principal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.kegver.evidence.sibling.ledger.NamePattern;
import org.kegver.evidence.sibling.ledger.Team;
import org.kegver.sibling.base.Json;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.requester.Actor;
import org.kegver.web.internal.requester.Grant;
import org.kegver.web.internal.requester.Requester;
import org.kegver.web.internal.requester.Requesters;
import org.kegver.web.internal.requester.Teams;
import org.kegver.web.internal.security.Accounts;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.Authentication;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/**
 * The administrator's routes, some of which a team may call too. Each change is recorded in the
 * ledger.
 */
@RestController
@RequestMapping("/api/v1/admin")
record AdminRoutes(Requesters requesters, Teams teams, Accounts accounts) {
  private static final int DEFAULT_DAYS = 7;

  record CodeOrder(
      @Nullable String label,
      @Nullable String subject,
      @Nullable List<@Nullable String> names,
      @Nullable List<@Nullable String> patterns,
      @Nullable String profile,
      @Nullable Integer days,
      @Nullable Integer uses) {}

  record CodeOrders(@Nullable List<@Nullable CodeOrder> codes) {}

  record TeamOrder(
      @Nullable String name,
      @Nullable List<@Nullable String> patterns,
      @Nullable List<@Nullable String> profiles) {}

  @PostMapping("/codes")
  ResponseEntity<byte[]> codes(Authentication who, HttpServletRequest request) {
    Actor actor = teams.actor(who);
    List<Requesters.Order> orders = new ArrayList<>();
    for (CodeOrder order :
        Objects.requireNonNullElse(
            Http.json(request, CodeOrders.class).codes(), List.<CodeOrder>of())) {
      try {
        orders.add(requesters.checked(actor, order(order)));
      } catch (Refusal refusal) {
        throw refusal.with("index", orders.size());
      }
    }
    List<Json> made = requesters.create(actor, orders).stream().map(AdminRoutes::describe).toList();
    return Http.json(HttpStatus.CREATED, new Json().put("codes", made));
  }

  /** Nobody learns the account's password, so the pages take an administrator to set one. */
  @PostMapping("/teams")
  ResponseEntity<byte[]> team(Principal actor, HttpServletRequest request) {
    TeamOrder order = Http.json(request, TeamOrder.class);
    String name = text(order.name());
    accounts.createTeam(
        actor.getName(),
        name,
        texts(order.patterns()),
        texts(order.profiles()),
        RandomSecrets.create(""));
    Team made = teams.get(name);
    return Http.json(
        HttpStatus.CREATED,
        new Json()
            .put("name", name)
            .put("patterns", NamePattern.texts(made.patterns()))
            .put("profiles", made.profiles())
            .put("token", accounts.newToken(actor.getName(), name)));
  }

  @PostMapping("/requesters/{id}/reset-attempts")
  ResponseEntity<Void> resetAttempts(Authentication who, @PathVariable String id) {
    requesters.resetAttempts(teams.actor(who), id);
    return ResponseEntity.noContent().build();
  }

  @PostMapping("/requesters/{id}/disable")
  ResponseEntity<Void> disable(Authentication who, @PathVariable String id) {
    requesters.disable(teams.actor(who), id);
    return ResponseEntity.noContent().build();
  }

  private static Requesters.Order order(@Nullable CodeOrder order) {
    if (order == null) {
      throw Refusal.badInput("A code must be a JSON object.");
    }
    return new Requesters.Order(
        text(order.label()),
        Grant.parse(
            text(order.subject()),
            texts(order.names()),
            texts(order.patterns()),
            text(order.profile())),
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
        .put("patterns", requester.grant().patternTexts())
        .put("profile", requester.grant().profile())
        .put("expiresAt", requester.code().map(Requester.Code::expiresAt))
        .put("uses", requester.code().map(Requester.Code::maxUses));
  }

  private static List<String> texts(@Nullable List<@Nullable String> values) {
    return values == null ? List.of() : values.stream().map(AdminRoutes::text).toList();
  }

  private static String text(@Nullable String value) {
    return Objects.requireNonNullElse(value, "");
  }
}
