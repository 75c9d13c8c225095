package org.kegver.web.internal.pages;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.Map;
import org.kegver.Verdict;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.requester.Actor;
import org.kegver.web.internal.requester.Teams;
import org.kegver.web.internal.search.EnrollmentFilter;
import org.kegver.web.internal.search.EnrollmentSearch;
import org.kegver.web.internal.search.HitFields;
import org.kegver.web.internal.search.Query;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestAttribute;

/** The search, and its export. */
@Controller
record SearchPage(EnrollmentSearch search, Teams teams) {
  private static final int EXPORT_BATCH = 500;

  @GetMapping("/enrollments")
  String search(
      @RequestAttribute Viewer viewer,
      HttpServletRequest request,
      HttpServletResponse response,
      Model model) {
    ListForm form = ListForm.of(request, Query.FIELDS);
    form.addTo(model);
    model
        .addAttribute("verdicts", Arrays.stream(Verdict.values()).map(Verdict::code).toList())
        .addAttribute(
            "kinds",
            Arrays.stream(EnrollmentFilter.values())
                .map(kind -> Map.entry(kind.toString(), words(kind)))
                .toList());
    try {
      EnrollmentSearch.Page page =
          search.find(
              viewer.actor(teams), Query.parse(request.getParameterMap()), EnrollmentSearch.PAGE);
      form.addPage(model, page.hits().stream().map(EnrollmentLine::of).toList(), page.next());
    } catch (Refusal refusal) {
      response.setStatus(refusal.status().value());
      model.addAttribute("mistake", refusal.getMessage());
    }
    return "search";
  }

  private static String words(EnrollmentFilter kind) {
    return switch (kind) {
      case ALLOWED -> "Allowed";
      case REFUSED -> EnrollmentKind.REFUSED.text();
      case ONLINE -> EnrollmentKind.ONLINE.text();
      case OFFLINE -> EnrollmentKind.OFFLINE.text();
      case UNPROVED -> EnrollmentKind.UNPROVED.text();
      case FLAGGED -> "Flagged";
      case REUSED -> "Reused key";
      case PENDING -> "Awaiting issuer";
      case REVOCATION_OWED -> "Revocation owed";
      case FALLBACK -> "Fell back to no proof";
      case ANY_CA_UNRETURNED -> "Not back from another CA";
      case STEP_CA_UNRETURNED -> "Not back from step-ca";
    };
  }

  /** Exports in pages, so that a slow client holds neither much memory nor a pooled connection. */
  @GetMapping("/enrollments.csv")
  void export(
      @RequestAttribute Viewer viewer, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    Query query = Query.parse(request.getParameterMap());
    Actor actor = viewer.actor(teams);
    EnrollmentSearch.Page page = search.find(actor, query, EXPORT_BATCH);
    Writer out = CsvDownload.open(response, "enrollments.csv");
    out.write(HitFields.csvHeader());
    while (true) {
      for (EnrollmentSearch.Hit hit : page.hits()) {
        out.write(HitFields.csv(hit));
      }
      out.flush();
      if (page.next().isEmpty()) {
        return;
      }
      page = search.find(actor, query.resume(page.next().orElseThrow()), EXPORT_BATCH);
    }
  }
}
