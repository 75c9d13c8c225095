package org.kegver.tests;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.kegver.KeyType;
import org.kegver.Parameters;
import org.kegver.Prover;
import org.kegver.Ticket;
import org.kegver.sibling.base.Json;
import org.kegver.web.Client;
import org.kegver.web.Reply;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * What the trials of the service share. A class named Trial takes minutes, so Maven runs it only
 * when it is named: {@code mvn verify -Dtest=CrashTrial}.
 */
final class Load {
  static final String TICKETS = "/api/v1/tickets";
  static final String ENROLLMENTS = "/api/v1/enrollments";

  /** An enrollment code for one name. */
  record Code(String requester, String secret, String name) {}

  private Load() {}

  /** Settings under which the limits for one requester do not throttle the load. */
  static String[] unthrottled(String... more) {
    return Programs.words(
        "--kegver.limits.requests-per-minute=1000000 --kegver.policy.max-attempt=100000", more);
  }

  static Client client(Server server, Code code) {
    return new Client(
        server.http(), server.url(), Map.of("Authorization", "Bearer " + code.secret()));
  }

  static List<Code> codes(Server server, int count, int uses)
      throws IOException, InterruptedException {
    List<Json> orders =
        IntStream.range(0, count)
            .mapToObj(
                i ->
                    new Json().put("names", List.of("host" + i + ".example.org")).put("uses", uses))
            .toList();
    String made =
        server.admin("/api/v1/admin/codes", new Json().put("codes", orders).toString()).body();
    return json(made)
        .required("codes")
        .valueStream()
        .map(
            code ->
                new Code(
                    code.path("requester").asString(),
                    code.path("code").asString(),
                    code.at("/names/0").asString().substring("DNS:".length())))
        .toList();
  }

  static Prover prover(Parameters parameters, String keyType, Code code) {
    return Prover.of(parameters).withKeyType(KeyType.of(keyType)).withNames(code.name());
  }

  /** Does the work for 0 to count − 1 on this many threads, and returns the results in order. */
  static <T> List<T> each(int count, int threads, IntFunction<T> work) {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      List<CompletableFuture<T>> running =
          IntStream.range(0, count)
              .mapToObj(i -> CompletableFuture.supplyAsync(() -> work.apply(i), pool))
              .toList();
      return running.stream().map(CompletableFuture::join).toList();
    } finally {
      pool.shutdownNow();
    }
  }

  /** How long {@link #each} takes. */
  static double seconds(int count, int threads, IntFunction<?> work) {
    long start = System.nanoTime();
    each(count, threads, work);
    return (System.nanoTime() - start) / 1e9;
  }

  /** Gets a ticket and makes the request, but does not send it. */
  static byte[] request(Client client, Prover prover) {
    Prover.Pending pending = prover.commit();
    Reply ticket = client.post(TICKETS, pending.ticketRequest().pem()).assertStatus(201);
    return pending.finish(Ticket.read(ticket.bytes())).request();
  }

  /** Copies a data folder, for a further instance. */
  static Path copy(Path from, Path to) throws IOException {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.toList()) {
        Files.copy(file, to.resolve(from.relativize(file)));
      }
    }
    return to;
  }

  /** The bodies of the ledger's rows, by their kind. */
  static Map<String, List<JsonNode>> ledger(Server server)
      throws IOException, InterruptedException {
    return server
        .admin("/api/v1/ledger")
        .body()
        .lines()
        .map(Load::json)
        .filter(line -> line.has("kind"))
        .collect(
            Collectors.groupingBy(
                row -> row.path("kind").asString(),
                Collectors.mapping(row -> json(row.path("body").asString()), Collectors.toList())));
  }

  static List<String> column(List<JsonNode> rows, String field) {
    return rows.stream().map(row -> row.required(field).asString()).toList();
  }

  /** Runs {@code kegver ledger verify}, pinned to the ledger's key, and returns its first line. */
  static String verifyLedger(Server server, Path folder) {
    return Programs.in(folder)
        .withTimeout(Duration.ofMinutes(20))
        .kegver(
            server.asAdmin(
                "ledger", "verify", "--ledger-key", server.file("ledger.pem").toString()))
        .assertStatus(0)
        .out()
        .lines()
        .findFirst()
        .orElseThrow();
  }

  /** The certificate of an answer, in base64 as the ledger has it. */
  static String certificate(Reply reply) {
    return reply.field("certificate").replaceAll("-----[A-Z ]+-----|\\s", "");
  }

  static void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }

  private static JsonNode json(String text) {
    return JsonMapper.shared().readTree(text);
  }
}
