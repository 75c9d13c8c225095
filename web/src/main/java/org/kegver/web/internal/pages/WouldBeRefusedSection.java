package org.kegver.web.internal.pages;

import java.time.Instant;
import java.util.List;
import org.kegver.ca.sibling.Ruling.Mode;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.search.WouldBeRefused;
import org.springframework.stereotype.Component;

/** The overview's list of clients that a stricter mode would refuse. */
@Component
record WouldBeRefusedSection(WouldBeRefused clients) {
  private static final int MAX_LINES = 10;

  record ClientLine(
      long enrollment,
      String names,
      String requester,
      String label,
      String profile,
      String mode,
      String why) {}

  /** Enforce refuses all that if-present refuses, so the second count includes the first. */
  record RefusedClients(String ifPresent, String enforce, List<ClientLine> lines, long more) {}

  RefusedClients view(Instant now) {
    List<WouldBeRefused.Total> totals = clients.totals(now);
    long all = totals.stream().mapToLong(WouldBeRefused.Total::count).sum();
    long early =
        totals.stream()
            .filter(total -> total.refusedFrom().equals(Mode.IF_PRESENT.toString()))
            .mapToLong(WouldBeRefused.Total::count)
            .sum();
    List<ClientLine> lines =
        all == 0
            ? List.of()
            : clients.first(MAX_LINES, now).stream().map(WouldBeRefusedSection::line).toList();
    return new RefusedClients(
        Text.count(early, "client"), Text.count(all, "client"), lines, all - lines.size());
  }

  static String why(WouldBeRefused.Entry client) {
    if (client.refusedFrom().equals(Mode.ENFORCE.toString())) {
      return "Its key has no proof.";
    }
    return client.refusal().equals("not-verified")
        ? "Its transcript fails: " + client.verdict() + "."
        : "Its key fails a check: " + client.refusal() + ".";
  }

  static ClientLine line(WouldBeRefused.Entry client) {
    return new ClientLine(
        client.enrollment(),
        PageText.subject(client.names().replace("\n", ", ")),
        client.requester().isEmpty() ? "step-ca" : client.requester(),
        Text.printable(client.label()),
        client.profile().isEmpty() ? "(none)" : client.profile(),
        client.refusedFrom(),
        why(client));
  }
}
