package org.kegver.web.internal.search;

import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.sibling.base.Json;
import org.kegver.web.internal.api.Http;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.requester.Teams;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.Authentication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The search, for programs. */
@RestController
@RequestMapping("/api/v1/enrollments")
record SearchRoutes(EnrollmentSearch search, Ledger ledger, Teams teams) {

  @GetMapping
  ResponseEntity<byte[]> search(Authentication who, HttpServletRequest request) {
    EnrollmentSearch.Page page =
        search.find(
            teams.actor(who), Query.parse(request.getParameterMap()), EnrollmentSearch.PAGE);
    return Http.json(
        HttpStatus.OK,
        new Json()
            .put("enrollments", page.hits().stream().map(HitFields::json).toList())
            .put("next", page.next()));
  }

  @GetMapping("/{id}")
  ResponseEntity<byte[]> enrollment(Authentication who, @PathVariable long id) {
    EnrollmentSearch.Hit hit = search.get(teams.actor(who), id);
    LedgerRow.Decision decision = ledger.read(id, LedgerRow.Decision.class);
    return Http.json(
        HttpStatus.OK,
        HitFields.json(hit)
            .put("reason", decision.reason())
            .put("names", decision.report().names())
            .put(
                "certificate",
                hit.row()
                    .certificate()
                    .map(issued -> ledger.read(issued.seq(), LedgerRow.Issued.class))
                    .map(issued -> Pki.pem(List.of(issued.certificate())))));
  }
}
