import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.params.ParameterSets;
import org.kegver.web.internal.start.Serve;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.pem.PemSslStore;
import org.springframework.boot.ssl.pem.PemSslStoreBundle;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.util.FileSystemUtils;

/**
 * Times the overview, a scrape and each kind of search, as whole pages over HTTPS on loopback, at
 * 100,000 and at a million enrollments. It fills only the index tables, by SQL. From the project's
 * root:
 *
 * <pre>java -cp 'web/target/dist/*' tests/src/test/scripts/SearchTimes.java [JDBC-URL]</pre>
 *
 * <p>The URL is of an empty PostgreSQL database, to be dropped afterwards. The exit status is 1 if
 * a median is over 300 ms at the first size or over 900 ms at the second. With {@code
 * -Dkegver.trial.million=false} it stops after the first.
 */
public final class SearchTimes {
  private static final int[] SIZES = {100_000, 1_000_000};
  private static final int[] LIMITS = {300, 900};
  private static final int RUNS = 5;
  private static final int CHUNK = 20_000;
  private static final long STEP = 30_000;
  private static final long DAY = 86_400_000;

  /** Scatters row numbers, as hashes and serial numbers are scattered. */
  private static final long SCATTER = 2_654_435_761L;

  private final long start = System.currentTimeMillis() - SIZES[1] * STEP;
  private final JdbcClient db;
  private final boolean h2;
  private final String fingerprint;
  private final String url;
  private final String token;
  private final HttpClient http;

  private SearchTimes(ConfigurableApplicationContext service, Path folder) throws Exception {
    db = service.getBean(JdbcClient.class);
    h2 = service.getBean(Ledger.class).isEmbedded();
    if (db.sql("select count(*) from enrollments").query(Long.class).single() > 0) {
      throw new IllegalStateException("the database must be empty");
    }
    ParameterSets sets = service.getBean(ParameterSets.class);
    fingerprint = sets.requireCurrent().parameters().fingerprint();
    sets.distrust("script", fingerprint, Instant.EPOCH, "");
    token = Files.readString(folder.resolve("admin-token.txt")).strip();
    url = "https://127.0.0.1:" + service.getEnvironment().getProperty("local.server.port");
    PemSslStore trusted =
        PemSslStore.of(Pki.certificates(Files.readAllBytes(folder.resolve("tls.pem"))), null);
    http =
        HttpClient.newBuilder()
            .cookieHandler(new CookieManager())
            .sslContext(SslBundle.of(new PemSslStoreBundle(null, trusted)).createSslContext())
            .build();
  }

  public static void main(String[] arguments) throws Exception {
    Path folder = Files.createTempDirectory("kegver-search");
    for (String file : List.of("params.pem", "ticket-key.pem")) {
      Files.copy(Path.of("kegver-core/src/test/resources/samples/v1", file), folder.resolve(file));
    }
    List<String> settings = new ArrayList<>(List.of("--data", folder.toString(), "--port", "0"));
    if (arguments.length > 0) {
      settings.add("--spring.datasource.url=" + arguments[0]);
    }
    boolean fast;
    try (ConfigurableApplicationContext service =
        Serve.start(Clock.systemUTC(), settings.toArray(String[]::new))) {
      fast =
          new SearchTimes(service, folder)
              .run(Files.readString(folder.resolve("admin-password.txt")).strip());
    } finally {
      FileSystemUtils.deleteRecursively(folder);
    }
    System.exit(fast ? 0 : 1);
  }

  private boolean run(String password) throws Exception {
    boolean fast = true;
    int sizes = Boolean.parseBoolean(System.getProperty("kegver.trial.million", "true")) ? 2 : 1;
    for (int size = 0; size < sizes; size++) {
      // The newest rows come first, so that both sizes end today.
      seed(SIZES[1] - SIZES[size], size == 0 ? SIZES[1] : SIZES[1] - SIZES[size - 1]);
      signIn(password);
      for (int warming = 0; size == 0 && warming < 50; warming++) {
        get(warming % 5 == 0 ? "/" : "/enrollments");
      }
      for (Map.Entry<String, IntFunction<String>> kind : cases(SIZES[size]).entrySet()) {
        List<Long> times = new ArrayList<>();
        int lines = 0;
        for (int run = 0; run < RUNS; run++) {
          long before = System.nanoTime();
          String page = get(kind.getValue().apply(run));
          times.add((System.nanoTime() - before) / 1_000_000);
          lines = page.split("class=\"subject\"", -1).length - 1;
        }
        times.sort(null);
        fast &= times.get(RUNS / 2) <= LIMITS[size];
        System.out.printf(
            "%,9d rows  %-46s median %4d ms  slowest %4d ms  %2d lines%n",
            SIZES[size], kind.getKey(), times.get(RUNS / 2), times.get(RUNS - 1), lines);
      }
    }
    return fast;
  }

  /** Where it can, each run asks for other rows, so that it does not only measure a cache. */
  private Map<String, IntFunction<String>> cases(int rows) {
    IntFunction<Long> row = run -> SIZES[1] - rows + 2001L + (long) run * rows / RUNS;
    IntFunction<Long> scattered = run -> row.apply(run) * SCATTER % (1L << 32);
    IntFunction<String> day =
        run ->
            LocalDate.ofInstant(Instant.ofEpochMilli(time(row.apply(run))), ZoneOffset.UTC)
                .toString();
    IntFunction<String> deep = run -> "." + row.apply(run) + "." + time(row.apply(run));
    Map<String, IntFunction<String>> searches = new LinkedHashMap<>();
    searches.put("everything", run -> "");
    searches.put("everything, deep page", run -> "after=time" + deep.apply(run));
    searches.put("name", run -> "name=host-" + scattered.apply(run) + ".");
    searches.put("URL", run -> "name=https://host-" + scattered.apply(run) + ".example.org:8443/");
    searches.put(
        "prefix of thousands", run -> "name=host-" + (rows == SIZES[0] ? 11 + run : 111 + run));
    searches.put("refused", run -> "only=refused&to=" + day.apply(run));
    searches.put("without proof", run -> "only=unproved");
    searches.put("name, no hit", run -> "name=hosu" + run);
    searches.put("common prefix", run -> "name=host-" + (run + 1));
    searches.put("common prefix, deep page", run -> "name=h&after=time" + deep.apply(run));
    searches.put("name of all", run -> "name=example");
    searches.put("name of all, deep page", run -> "name=example&after=time" + deep.apply(run));
    searches.put(
        "name of all, last page",
        run -> "name=example&after=time.1." + time(SIZES[1] - rows + 9L + run));
    searches.put("serial", run -> "serial=10" + "%030d".formatted(scattered.apply(run)));
    searches.put("serial, no hit", run -> "serial=0" + run);
    searches.put("key hash", run -> "keyHash=" + "%064d".formatted(scattered.apply(run)));
    searches.put("key hash, no hit", run -> "keyHash=" + "f".repeat(63) + run);
    searches.put("common verdict, deep page", run -> "verdict=ok&after=verdict" + deep.apply(run));
    searches.put("rare verdict", run -> "verdict=bad-proof");
    searches.put("verdict, no hit", run -> "verdict=bad-ticket");
    searches.put("date", run -> "from=" + day.apply(run) + "&to=" + day.apply(run));
    searches.put("date, no hit", run -> "to=199" + run + "-01-01");
    searches.put("offline", run -> "only=offline&to=" + day.apply(run));
    searches.put(
        "distrusted, deep page",
        run -> "distrusted=" + fingerprint + "&after=parameters" + deep.apply(run));
    searches.put("common prefix and rare verdict", run -> "name=host&verdict=bad-proof");
    searches.put("narrow prefix and common verdict", run -> "name=host-1" + run + "77&verdict=ok");
    searches.put(
        "two common terms, no hit",
        run -> "name=host&only=offline&verdict=no-transcript&to=" + day.apply(run));
    searches.put("unreturned", run -> "only=step-ca-unreturned&to=" + day.apply(run));
    Map<String, IntFunction<String>> cases = new LinkedHashMap<>();
    cases.put("overview, 30 days", run -> "/");
    cases.put("overview, 360 days", run -> "/?days=360");
    cases.put("shares as CSV", run -> "/progress.csv");
    cases.put("scrape", run -> "/actuator/prometheus");
    searches.forEach((name, query) -> cases.put(name, run -> "/enrollments?" + query.apply(run)));
    for (String list :
        List.of(
            "status=live",
            "status=expiring",
            "status=expired",
            "status=revoked",
            "status=compromised",
            "team=team-1",
            "team=nobody",
            "status=expiring&team=team-2&profile=profile-1",
            "status=expired&proof=offline",
            "status=revoked&team=team-3")) {
      cases.put(list, run -> "/certificates?" + list);
    }
    cases.put("live, deep page", run -> "/certificates?after=live" + deep.apply(run));
    cases.put("live on a day", run -> "/certificates?on=" + day.apply(run));
    cases.put(
        "one requester",
        run -> "/certificates?status=expired&requester=code-" + scattered.apply(run));
    cases.put("compromised keys", run -> "/compromises?days=360");
    return cases;
  }

  private long time(long row) {
    return start + row * STEP;
  }

  /** Of the rows, 5% are refused for having no transcript, 10% are offline and 0.1% are flagged. */
  private void seed(int after, int last) {
    // Building an index once is many times quicker than keeping it up row by row.
    List<String> indexes =
        db
            .sql(h2 ? "script nodata" : "select indexdef from pg_indexes")
            .query(String.class)
            .list()
            .stream()
            .filter(
                sql ->
                    sql.matches(
                        "(?is)create index \\S*(enrollments|names|tickets|certificates|unproved)_by_.*"))
            .toList();
    indexes.forEach(sql -> db.sql("drop index " + sql.split(" ")[2]).update());
    for (int from = after; from < last; from += CHUNK) {
      String numbers =
          (h2 ? "system_range(%d, %d)" : "generate_series(%d, %d)")
              .formatted(from + 1, from + CHUNK);
      String rows =
          " from (select n, %d + n * %d as t, cast(mod(n * %d, 4294967296) as varchar) as s, mod(n, 20) <> 0 as good from (select cast(x as bigint) as n from %s r(x)) a) b"
              .formatted(start, STEP, SCATTER, numbers);
      db.sql(
              """
          insert into enrollments (seq, decided_at, route, requester_id, subject, key_hash, request_hash, verdict, decision, flagged,
            first_seq, verified_at, parameters, online, used_code, state, certificate_seq, certificate_hash, serial, not_after, revocation_owed, unreturned)
          select n, t, 'api', 'code-' || s, 'CN=host-' || s || '.example.org,O=Example Bank', lpad(s, 64, '0'), lpad(s, 64, '1'),
            case when good then 'ok' when mod(n, 2000) = 0 then 'bad-proof' else 'no-transcript' end,
            case when good then 'allowed' else 'not-verified' end, mod(n, 1000) = 0,
            case when good then n end, case when good then t end, case when good then '%s' end, case when good then mod(n, 10) <> 3 end,
            true, case when good then 'issued' else 'refused' end, case when good then n end, case when good then lpad(s, 64, '2') end,
            case when good then '10' || lpad(s, 30, '0') end, case when good then t end, false,
            case when mod(n, 10) = 1 then 'step-ca' end
          """
                      .formatted(fingerprint)
                  + rows)
          .update();
      seedProgress(rows);
      for (String name : List.of("'host-' || s || '.example.org'", "'example bank'")) {
        db.sql(
                "insert into enrollment_names (name, seq, decided_at) select "
                    + name
                    + ", n, t"
                    + rows)
            .update();
      }
      db.sql(
              "insert into tickets (binding, seq, requester_id, ticket_hash, issued_at, by_code, used) select lpad(s, 64, '0'), n, 'code-' || s, '', t, true, good"
                  + rows)
          .update();
    }
    indexes.forEach(sql -> db.sql(sql).update());
    db.sql("delete from daily_counts").update();
    db.sql(
            """
        insert into daily_counts (epoch_day, verdict, decision, assurance, total)
        select d, verdict, decision, a, count(*) from (select decided_at / %d as d, verdict, decision,
          case when online then 'online' when not online then 'offline' else 'none' end as a from enrollments) e
        group by d, verdict, decision, a
        """
                .formatted(DAY))
        .update();
    seedTallies();
    // H2 would otherwise answer a repeated query from memory. PostgreSQL analyzes by itself, a
    // little later.
    db.sql(h2 ? "set optimize_reuse_results 0" : "analyze").update();
  }

  /**
   * Certificates last 90 days, in 3 profiles and 7 teams, and a quarter have no proof. Of all, 1%
   * are revoked and 0.1% compromised.
   */
  private void seedProgress(String rows) {
    db.sql(
            "insert into compromised_keys (key_hash, seq, marked_at) select lpad(s, 64, '0'), n, t"
                + rows
                + " where mod(n, 1000) = 7")
        .update();
    String group = "'profile-' || mod(n, 3), 'team-' || mod(n, 7)";
    db.sql(
            "insert into certificates (seq, enrollment, requester_id, profile, team, assurance, serial, names, issued_at, not_after, compromised, revoked_at)"
                + " select n, n, 'code-' || s, %s, case when mod(n, 4) = 1 then 'none' else 'online' end, s, s, t, t + %d, mod(n, 1000) = 7, case when mod(n, 100) = 7 then t + 1 end"
                    .formatted(group, 90 * DAY)
                + rows
                + " where good")
        .update();
    db.sql(
            "insert into unproved_clients (seq, requester_id, names_hash, names, profile, team, refused_from, refusal, last_day)"
                + " select n, 'code-' || s, s, s, %s, 'enforce', 'not-verified', t / %d + 90"
                    .formatted(group, DAY)
                + rows
                + " where mod(n, 4) = 1")
        .update();
  }

  private void seedTallies() {
    db.sql("delete from tallies").update();
    String certificates = " as b, profile, team, assurance as kind from certificates";
    Map.of(
            "issued",
            "issued_at / " + DAY + certificates,
            "expires",
            "not_after / " + DAY + certificates + " where revoked_at is null",
            "revoked",
            "revoked_at / " + DAY + certificates + " where revoked_at is not null",
            "compromised",
            "issued_at / " + DAY + certificates + " where compromised",
            "expires-hourly",
            "not_after / " + DAY / 24 + certificates + " where revoked_at is null",
            "unproved",
            "last_day as b, profile, team, 'enforce not-verified' as kind from unproved_clients",
            "unreturned",
            "decided_at / "
                + DAY
                + " as b, '' as profile, '' as team, unreturned as kind from enrollments where unreturned = 'step-ca'")
        .forEach(
            (tally, source) ->
                db.sql(
                        "insert into tallies (tally, bucket, profile, team, kind, total) select '%s', b, profile, team, kind, count(*) from (select %s) s group by b, profile, team, kind"
                            .formatted(tally, source))
                    .update());
  }

  private void signIn(String password) throws Exception {
    Matcher csrf = Pattern.compile("name=\"_csrf\" value=\"([^\"]+)").matcher(get("/login"));
    csrf.find();
    http.send(
        HttpRequest.newBuilder(URI.create(url + "/login"))
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(
                HttpRequest.BodyPublishers.ofString(
                    "username=admin&password=" + password + "&_csrf=" + csrf.group(1)))
            .build(),
        HttpResponse.BodyHandlers.discarding());
  }

  private String get(String path) throws Exception {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path));
    if (path.startsWith("/actuator/")) {
      request.header("Authorization", "Bearer " + token);
    }
    HttpResponse<String> response =
        http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() != 200) {
      throw new IllegalStateException(path + " answered " + response.statusCode());
    }
    return response.body();
  }
}
