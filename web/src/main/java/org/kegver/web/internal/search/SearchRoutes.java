package org.kegver.web.internal.search;

import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import org.kegver.sibling.base.Json;
import org.kegver.web.internal.api.Http;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.ledger.Bodies;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

/** The officer's search, for programs. */
@RestController
@RequestMapping("/api/v1/enrollments")
final class SearchRoutes {
  private final EnrollmentSearch search;
  private final Bodies bodies;

  SearchRoutes(EnrollmentSearch search, Bodies bodies) {
    this.search = search;
    this.bodies = bodies;
  }

  @GetMapping
  ResponseEntity<byte[]> search(HttpServletRequest request) {
    EnrollmentSearch.Page page =
        search.find(Query.parse(request.getParameterMap()), EnrollmentSearch.PAGE);
    return Http.json(
        HttpStatus.OK,
        new Json()
            .put("enrollments", page.hits().stream().map(HitFields::json).toList())
            .put("next", page.next()));
  }

  @GetMapping("/{id}")
  ResponseEntity<byte[]> enrollment(@PathVariable long id) {
    EnrollmentSearch.Hit hit = search.get(id);
    JsonNode body = bodies.of(id);
    return Http.json(
        HttpStatus.OK,
        HitFields.json(hit)
            .put("reason", body.path("reason").asString(""))
            .put(
                "names",
                body.path("report").path("names").valueStream().map(JsonNode::asString).toList())
            .put(
                "certificate",
                hit.row()
                    .certificate()
                    .map(
                        issued ->
                            Pki.pem(
                                List.of(
                                    Bodies.der(bodies.of(issued.seq()).path("certificate")))))));
  }
}
