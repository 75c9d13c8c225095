package org.kegver.web.internal.api;

import java.io.IOException;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Serves the OpenAPI document. A test checks that it matches Spring's mappings. */
@RestController
final class OpenApiRoute {
  @GetMapping("/api/v1/openapi.json")
  ResponseEntity<byte[]> document() throws IOException {
    return ResponseEntity.ok()
        .contentType(MediaType.APPLICATION_JSON)
        .body(new ClassPathResource("openapi.json").getContentAsByteArray());
  }
}
