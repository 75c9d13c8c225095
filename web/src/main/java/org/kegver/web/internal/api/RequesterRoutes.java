package org.kegver.web.internal.api;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.kegver.Report;
import org.kegver.ca.sibling.Ruling;
import org.kegver.ca.sibling.keys.Finding;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.pkix.PlainRequests;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.protocol.ReportJson;
import org.kegver.web.internal.Problems;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.enroll.Decisions;
import org.kegver.web.internal.enroll.EnrollmentFlow;
import org.kegver.web.internal.enroll.EnrollmentRow;
import org.kegver.web.internal.enroll.Issuance;
import org.kegver.web.internal.enroll.RequesterProfiles;
import org.kegver.web.internal.enroll.Route;
import org.kegver.web.internal.enroll.Tickets;
import org.kegver.web.internal.enroll.Verifications;
import org.kegver.web.internal.issuer.Issuer;
import org.kegver.web.internal.params.ParameterSets;
import org.kegver.web.internal.requester.Caller;
import org.kegver.web.internal.requester.Requesters;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** What a requester calls to get a key certified. */
@RestController
@RequestMapping("/api/v1")
record RequesterRoutes(
    Tickets tickets,
    EnrollmentFlow enrollments,
    Verifications verifications,
    Requesters requesters,
    RequesterProfiles profiles,
    ParameterSets sets,
    Issuer issuer,
    Decisions decisions) {

  /** A test checks that this document matches Spring's mappings. */
  @GetMapping("/openapi.json")
  ResponseEntity<byte[]> openApi() throws IOException {
    return ResponseEntity.ok()
        .contentType(MediaType.APPLICATION_JSON)
        .body(new ClassPathResource("openapi.json").getContentAsByteArray());
  }

  @GetMapping("/requester")
  ResponseEntity<byte[]> requester(@AuthenticationPrincipal Caller caller) {
    return Http.json(
        HttpStatus.OK,
        new Json()
            .put("requester", caller.requesterId())
            .put("subject", caller.grant().subject())
            .put("names", caller.grant().names())
            .put("patterns", caller.grant().patternTexts())
            .put("profile", requesters.profileOf(caller.requesterId()))
            .put(
                "forManyHosts",
                caller.usesCode() && requesters.get(caller.requesterId()).isForManyHosts())
            .put("issues", issuer.issues())
            .put("keyTypes", profiles.keyTypes(caller.requesterId())));
  }

  @PostMapping("/tickets")
  ResponseEntity<byte[]> ticket(
      @AuthenticationPrincipal Caller caller, HttpServletRequest request) {
    return Http.text(HttpStatus.CREATED, Http.PEM, tickets.issue(caller, Http.body(request)).pem());
  }

  @PostMapping("/enrollments")
  ResponseEntity<byte[]> enroll(
      @AuthenticationPrincipal Caller caller,
      HttpServletRequest request,
      HttpServletResponse response) {
    byte[] body = Http.body(request);
    Issuance.Answer answer = enrollments.enroll(Route.API, caller, body, plainRequest(body));
    if (answer instanceof Issuance.Waiting waiting) {
      response.setHeader(HttpHeaders.RETRY_AFTER, Problems.seconds(waiting.retryAfter()));
      return Http.json(
          HttpStatus.ACCEPTED,
          new Json().put("enrollment", waiting.enrollment()).put("reason", waiting.reason()));
    }
    Issuance.Certified certified = (Issuance.Certified) answer;
    EnrollmentRow row = certified.enrollment();
    return Http.json(
        certified.repeated() ? HttpStatus.OK : HttpStatus.CREATED,
        new Json()
            .put("enrollment", row.seq())
            .put("mode", row.origin().map(EnrollmentRow.Origin::mode).orElse("without-proof"))
            .put("renewal", row.isRenewal())
            .put("certificate", Pki.pem(List.of(certified.certificate())))
            .put("chain", Pki.pem(certified.chain())));
  }

  @PostMapping("/keys")
  ResponseEntity<byte[]> recordKey(
      @AuthenticationPrincipal Caller caller, HttpServletRequest request) {
    EnrollmentRow row = enrollments.verifyForAnyCa(caller, Http.body(request));
    return Http.json(
        HttpStatus.OK,
        new Json()
            .put("enrollment", row.seq())
            .put("mode", row.origin().orElseThrow().mode())
            .put(
                "certifyUntil",
                decisions.allowance(row.seq(), requesters.profileOf(row.requesterId())).until()));
  }

  @PostMapping("/verify")
  ResponseEntity<byte[]> verify(HttpServletRequest request) {
    Ruling ruling = verifications.rule(Route.API, Http.body(request));
    Report report = ruling.report().orElseThrow();
    return Http.json(
        HttpStatus.OK,
        ReportJson.whole(report)
            .put(
                "distrustedFrom",
                report
                    .parametersFingerprint()
                    .flatMap(sets::find)
                    .flatMap(ParameterSets.Stored::distrustedFrom))
            .put("findings", ruling.findings().stream().map(Finding::json).toList()));
  }

  /** Checking a signature can be heavy work, so it waits its turn as a verification does. */
  private Optional<Request> plainRequest(byte[] body) {
    return verifications.queued(
        () -> {
          try {
            return PlainRequests.attachedTo(body);
          } catch (FormatException e) {
            throw Refusal.badInput("The plain CSR cannot be used: " + e.getMessage() + ".");
          }
        });
  }
}
