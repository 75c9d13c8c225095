package org.kegver.web.internal.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.security.Principal;
import java.util.List;
import java.util.Optional;
import org.kegver.evidence.sibling.ledger.PluginRecord;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.api.Http;
import org.kegver.web.internal.enroll.TeamLimits;
import org.kegver.web.internal.ledger.Backups;
import org.kegver.web.internal.ledger.LedgerExport;
import org.kegver.web.internal.requester.Caller;
import org.kegver.web.internal.requester.Teams;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/**
 * The ledger's routes: reading is for officers, handing back for requesters, and the rest for
 * administrators.
 */
@RestController
@RequestMapping("/api/v1")
record LedgerRoutes(
    LedgerExport export,
    EvidenceArchives evidence,
    Imports imports,
    HandedBackCertificates handedBack,
    Backups backups,
    AuditPacks packs,
    Teams teams,
    TeamLimits limits) {
  private static final String LINES = "application/x-ndjson";

  @GetMapping("/ledger")
  void ledger(HttpServletResponse response) throws IOException {
    Writer out = lines(response);
    export.ledger(out);
    out.flush();
  }

  @GetMapping("/ledger/checkpoints")
  void checkpoints(@RequestParam(defaultValue = "0") long after, HttpServletResponse response)
      throws IOException {
    Writer out = lines(response);
    export.checkpoints(after, out);
    out.flush();
  }

  @GetMapping("/ledger/pack")
  void pack(@RequestParam String from, @RequestParam String to, HttpServletResponse response)
      throws IOException {
    packs.send(from, to, response);
  }

  @GetMapping("/enrollments/{id}/evidence")
  ResponseEntity<byte[]> evidence(
      Authentication who, @PathVariable long id, @RequestParam Optional<Long> certificate) {
    limits.requireShown(teams.actor(who), id);
    return evidence.download(id, certificate);
  }

  @PostMapping("/admin/import")
  ResponseEntity<byte[]> importBatch(Principal actor, HttpServletRequest request) {
    try {
      PluginRecord.Batch batch = PluginRecord.Batch.read(new String(Http.body(request), UTF_8));
      return Http.json(
          HttpStatus.OK, new Json().put("results", imports.run(actor.getName(), batch)));
    } catch (FormatException e) {
      throw Refusal.badInput("The batch cannot be imported: " + e.getMessage() + ".");
    }
  }

  @PostMapping("/certificates")
  ResponseEntity<byte[]> handBack(
      @AuthenticationPrincipal Caller caller, HttpServletRequest request) {
    try {
      List<Bytes> certificates =
          PluginRecord.Batch.read(new String(Http.body(request), UTF_8))
              .certificates()
              .orElseThrow(() -> new FormatException("it has no list of certificates"));
      return Http.json(
          HttpStatus.OK,
          new Json().put("results", handedBack.fromRequester(caller.requesterId(), certificates)));
    } catch (FormatException e) {
      throw Refusal.badInput("The batch cannot be handed back: " + e.getMessage() + ".");
    }
  }

  @PostMapping("/admin/backups")
  ResponseEntity<byte[]> backup(Principal actor) {
    Backups.Made made = backups.make(actor.getName());
    return Http.json(
        HttpStatus.CREATED,
        new Json()
            .put("folder", made.folder())
            .put("row", made.row())
            .put("database", made.database()));
  }

  private static Writer lines(HttpServletResponse response) throws IOException {
    response.setContentType(LINES);
    return new OutputStreamWriter(response.getOutputStream(), UTF_8);
  }
}
