package org.kegver.web.internal.issuer;

import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.web.internal.issuer.CaHttp.Calls;
import org.kegver.web.internal.issuer.CaHttp.Reply;
import org.kegver.web.internal.issuer.CaHttp.TooLarge;
import tools.jackson.databind.JsonNode;

/**
 * Searches EJBCA for a certificate that an earlier try of an order may have got.
 *
 * <p>Each of EJBCA's two search APIs reports some failures as an empty list: version 1 a database
 * failure, and version 2 a peer's time-out (RaMasterApiSessionBean and RaMasterApiProxyBean in
 * 8.2). So the result is empty only if both find nothing.
 */
record EjbcaSearch(
    Calls calls, String api, OutsideOrders orders, Issuer.Order order, String username) {
  /** EJBCA allows up to 500 by default. */
  private static final int V1_ROWS = 256;

  /**
   * A row of version 2 holds the whole request, of 30 KB or more. This is a power of two, so that a
   * page of half the size begins where a whole one would.
   */
  private static final int V2_ROWS = 32;

  /** A certificate in force for the order's key that no other order has had. */
  Optional<Certificate> find(Instant now) throws IOException {
    Instant after = now.truncatedTo(ChronoUnit.SECONDS);
    Optional<Certificate> found = inVersion1(after);
    return found.isPresent() ? found : inVersion2(after);
  }

  /** The certificates that expire strictly between two whole seconds, as EJBCA compares them. */
  private record Span(Instant after, Optional<Instant> before) {
    boolean contains(Instant expiry) {
      return expiry.isAfter(after) && before.map(expiry::isBefore).orElse(true);
    }
  }

  /** Version 1 has neither pages nor an order, so a span with too many rows is split in two. */
  private Optional<Certificate> inVersion1(Instant after) throws IOException {
    Deque<Span> spans = new ArrayDeque<>(List.of(new Span(after, Optional.empty())));
    int rows = V1_ROWS;
    while (!spans.isEmpty()) {
      Span span = spans.pop();
      Reply reply;
      try {
        reply = send("v1", new Json().put("max_number_of_results", rows), span);
      } catch (TooLarge e) {
        rows = halve(rows, e);
        spans.push(span);
        continue;
      }
      List<Certificate> certificates = certificates(reply, "certificate");
      Optional<Certificate> found = among(certificates);
      if (found.isPresent()) {
        return found;
      }
      if (reply.body().path("more_results").asBoolean(false)) {
        split(span, certificates).forEach(spans::push);
      }
    }
    return Optional.empty();
  }

  /** Splits at the median of the expiries seen. Both parts are shorter, so the search ends. */
  private static List<Span> split(Span span, List<Certificate> seen) throws IOException {
    List<Instant> expiries =
        seen.stream()
            .map(Certificate::notAfter)
            .filter(span::contains)
            .distinct()
            .sorted()
            .toList();
    if (expiries.isEmpty()) {
      throw cutShort();
    }
    Instant median = expiries.get(expiries.size() / 2);
    Instant firstOfLater = span.contains(median.minusSeconds(1)) ? median : median.plusSeconds(1);
    if (!span.contains(firstOfLater)) {
      throw cutShort();
    }
    return List.of(
        new Span(span.after(), Optional.of(firstOfLater)),
        new Span(firstOfLater.minusSeconds(1), span.before()));
  }

  /**
   * Pages are stable only if sorted. With the newest first, a lost answer is found early, and a
   * certificate issued meanwhile only repeats a row. A short page need not be the last, since EJBCA
   * leaves out a row whose certificate it did not store.
   */
  private Optional<Certificate> inVersion2(Instant after) throws IOException {
    Json newestFirst = new Json().put("property", "UPDATE_TIME").put("operation", "DESC");
    int rows = V2_ROWS;
    int passed = 0;
    while (true) {
      Json page = new Json().put("page_size", rows).put("current_page", passed / rows + 1);
      Reply reply;
      try {
        reply =
            send(
                "v2",
                new Json().put("pagination", page).put("sort", newestFirst),
                new Span(after, Optional.empty()));
      } catch (TooLarge e) {
        rows = halve(rows, e);
        continue;
      }
      // Version 2 is a protocol of its own, which may be switched off or not installed.
      if (passed == 0 && (reply.status() == 403 || reply.status() == 404)) {
        return Optional.empty();
      }
      List<Certificate> certificates = certificates(reply, "base64Cert");
      Optional<Certificate> found = among(certificates);
      if (found.isPresent() || certificates.isEmpty()) {
        return found;
      }
      passed += rows;
    }
  }

  private static int halve(int rows, TooLarge failure) throws TooLarge {
    if (rows == 1) {
      throw failure;
    }
    return rows / 2;
  }

  private static IOException cutShort() {
    return new IOException("EJBCA's search for an earlier try was cut short");
  }

  private Reply send(String version, Json query, Span span) throws IOException {
    List<Json> criteria = new ArrayList<>();
    criteria.add(criterion("QUERY", "EQUAL", username));
    criteria.add(criterion("STATUS", "EQUAL", "CERT_ACTIVE"));
    criteria.add(criterion("EXPIRE_DATE", "AFTER", span.after().toString()));
    span.before()
        .ifPresent(end -> criteria.add(criterion("EXPIRE_DATE", "BEFORE", end.toString())));
    return calls.send(
        "POST",
        URI.create(api + "/" + version + "/certificate/search"),
        Map.of(),
        Optional.of(query.put("criteria", criteria)));
  }

  private static List<Certificate> certificates(Reply reply, String field) throws IOException {
    if (!reply.isSuccess() || !reply.body().path("certificates").isArray()) {
      throw new IOException("EJBCA's search for an earlier try failed: " + reply.describe());
    }
    List<Certificate> certificates = new ArrayList<>();
    for (JsonNode row : reply.body().path("certificates")) {
      certificates.add(Ejbca.certificate(row.path(field)));
    }
    return certificates;
  }

  private Optional<Certificate> among(List<Certificate> certificates) {
    return certificates.stream()
        .filter(one -> order.isFor(one) && !orders.answersAnother(one, order.enrollment()))
        .findFirst();
  }

  private static Json criterion(String property, String operation, String value) {
    return new Json().put("property", property).put("operation", operation).put("value", value);
  }
}
