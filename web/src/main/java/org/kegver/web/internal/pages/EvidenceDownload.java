package org.kegver.web.internal.pages;

import org.kegver.web.internal.evidence.EvidenceArchives;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;

/** The evidence archive, for a browser's session. */
@Controller
record EvidenceDownload(EvidenceArchives evidence) {

  @GetMapping("/enrollments/{id}/evidence")
  ResponseEntity<byte[]> archive(@PathVariable long id) {
    return evidence.download(id);
  }
}
