package org.kegver.web.internal.pages;

import jakarta.servlet.http.HttpServletRequest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.kegver.web.internal.search.EnrollmentSearch;
import org.springframework.ui.Model;

/** What was typed into the form of a list, and the queries that lead on from it. */
record ListForm(Map<String, String> fields) {
  static ListForm of(HttpServletRequest request, List<String> names) {
    Map<String, String> fields = new LinkedHashMap<>();
    names.forEach(
        name -> fields.put(name, Objects.requireNonNullElse(request.getParameter(name), "")));
    return new ListForm(fields);
  }

  ListForm with(String name, String value) {
    Map<String, String> changed = new LinkedHashMap<>(fields);
    changed.put(name, value);
    return new ListForm(changed);
  }

  String query() {
    return fields.entrySet().stream()
        .filter(field -> !field.getValue().isEmpty())
        .map(field -> field.getKey() + "=" + PageText.query(field.getValue()))
        .collect(Collectors.joining("&"));
  }

  void addTo(Model model) {
    model.addAttribute("form", fields).addAttribute("query", with("after", "").query());
  }

  /** Adds a page of results. One that is short although more follows says so. */
  void addPage(Model model, List<?> lines, Optional<String> next) {
    model
        .addAttribute("lines", lines)
        .addAttribute("partial", next.isPresent() && lines.size() < EnrollmentSearch.PAGE)
        .addAttribute("next", next.map(place -> with("after", place).query()).orElse(null));
  }
}
