package org.kegver.web.internal.stepca;

import jakarta.servlet.http.HttpServletRequest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.Names;
import org.kegver.sibling.pkix.Request;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.api.Http;
import org.kegver.web.internal.enroll.EnrollmentFlow;
import org.kegver.web.internal.enroll.Route;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

/**
 * An enriching webhook, the only kind that gets the request. step-ca does not send a token's names,
 * so this returns the request's names to docs/ca/step-ca.tpl, which admits no others.
 */
@RestController
@ConditionalOnProperty(Webhook.SWITCH)
record Webhook(EnrollmentFlow enrollments, StepCaIdentity identity) {
  static final String PATH = "/api/v1/step-ca";
  static final String SWITCH = "kegver.step-ca.intermediate";

  /** A kind of name: step-ca's field for it, its type in a template, and our prefix. */
  private record Kind(String field, String type, AltName.Kind ours) {}

  private static final List<Kind> KINDS =
      List.of(
          new Kind("dnsNames", "dns", AltName.Kind.DNS),
          new Kind("ipAddresses", "ip", AltName.Kind.IP),
          new Kind("emailAddresses", "email", AltName.Kind.EMAIL),
          new Kind("uris", "uri", AltName.Kind.URI));

  @PostMapping(PATH)
  ResponseEntity<byte[]> enrich(HttpServletRequest call) {
    try {
      JsonNode parsed = Http.json(call, JsonNode.class).path("x509CertificateRequest");
      byte[] request = raw(parsed);
      List<String> names = names(parsed, request);
      if (identity.isOwnName(parsed.at("/subject/commonName").asString(""))) {
        throw new Refusal(
            HttpStatus.FORBIDDEN,
            "names-not-allowed",
            "This common name is step-ca's own. Choose another.");
      }
      EnrollmentFlow.Authorized allowed = enrollments.authorize(Route.STEP_CA, request);
      // The template of 0.1.0 would turn null into an empty Receipt, but fails on false.
      Object receipt =
          allowed
              .receipt()
              .<Object>map(der -> Base64.getEncoder().encodeToString(der.toArray()))
              .orElse(false);
      Json data = new Json().put("receipt", receipt).put("names", names);
      return Http.json(HttpStatus.OK, new Json().put("allow", true).put("data", data));
    } catch (Refusal refusal) {
      // step-ca tries once more after a 5xx, and passes a reason on only from a 200.
      if (refusal.status().is5xxServerError()) {
        throw refusal;
      }
      Json error = new Json().put("code", refusal.code()).put("message", refusal.getMessage());
      return Http.json(HttpStatus.OK, new Json().put("allow", false).put("error", error));
    }
  }

  private static byte[] raw(JsonNode parsed) {
    if (!parsed.path("raw").isString()) {
      throw Refusal.badInput("The call holds no request. The webhook must be ENRICHING, for X509.");
    }
    try {
      return Base64.getDecoder().decode(parsed.path("raw").stringValue());
    } catch (IllegalArgumentException e) {
      throw Refusal.badInput("The request in the call is not base64.");
    }
  }

  /**
   * The names that step-ca found, in its spelling. Each must be in the request. Over ACME, step-ca
   * counts the common name among them.
   */
  private static List<String> names(JsonNode parsed, byte[] request) {
    List<String> asked;
    try {
      asked = Names.of(Request.read(request)).altNames().stream().map(AltName::comparable).toList();
    } catch (FormatException refusedAndRecordedLater) {
      return List.of();
    }
    List<String> names = new ArrayList<>();
    for (Kind kind : KINDS) {
      for (JsonNode found : parsed.path(kind.field())) {
        String value = found.asString("");
        boolean dns = kind.type().equals("dns");
        Optional<String> name = comparable(kind.ours(), value);
        if (name.filter(asked::contains).isEmpty()) {
          throw new Refusal(
              HttpStatus.FORBIDDEN,
              "names-differ",
              "step-ca would issue the name "
                  + Text.quote(name.orElse(value))
                  + ", which the key was not made for. Make a new key, with that name in --san.");
        }
        names.add(kind.type() + ":" + (dns ? value.toLowerCase(Locale.ROOT) : value));
      }
    }
    return names;
  }

  /** The name in the form in which it is compared; empty for an invalid IP address. */
  private static Optional<String> comparable(AltName.Kind kind, String value) {
    try {
      return Optional.of(
          (kind == AltName.Kind.IP
                  ? AltName.parse("IP:" + value)
                  : AltName.of(kind, Bytes.utf8(value)))
              .comparable());
    } catch (FormatException matchesNoName) {
      return Optional.empty();
    }
  }
}
