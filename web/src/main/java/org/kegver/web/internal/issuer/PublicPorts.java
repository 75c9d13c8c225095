package org.kegver.web.internal.issuer;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kegver.web.internal.connections.SlowClients;
import org.kegver.web.internal.ledger.Ledger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServer;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * The plain HTTP ports on which clients fetch CRLs and CA certificates. They have a Tomcat of their
 * own, so that no route or page can be reached without TLS.
 *
 * <p>A port stays open for as long as a certificate names it. If another program has taken it, the
 * service starts all the same, names a free one in new certificates, and keeps trying for the old.
 */
@Component
public final class PublicPorts implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PublicPorts.class);

  /** The HTTP port is the HTTPS port plus this, so 8443 gives 8480 and 8444 gives 8481. */
  private static final int ABOVE_HTTPS = 37;

  private static final int MAX_PORT = 65_535;
  private static final int THREADS = 50;

  /** Added to the stored time, so that it is written once a month and not per certificate. */
  private static final Duration SPARE = Duration.ofDays(30);

  /** The only port that the settings allow is in use. */
  public static final class TakenException extends IOException {
    private static final long serialVersionUID = 1L;

    TakenException(int port) {
      super("cannot listen on port " + port + " for CRLs; choose another kegver.ca.http-port");
    }
  }

  private final PublicFiles files;
  private final @Nullable InetAddress address;
  private final SlowClients slowClients;
  private final Ledger ledger;
  private final JdbcClient db;
  private final Clock clock;
  private final Map<Integer, WebServer> open = new ConcurrentHashMap<>();
  private final Optional<Integer> named;
  private volatile Instant keptUntil = Instant.MIN;

  PublicPorts(
      CaSettings settings,
      ServerProperties server,
      Crls crls,
      CaKeys keys,
      IssuingCas cas,
      SlowClients slowClients,
      Ledger ledger,
      JdbcClient db,
      Clock clock)
      throws TakenException {
    this.files = new PublicFiles(crls, keys, cas);
    this.address = server.getAddress();
    this.slowClients = slowClients;
    this.ledger = ledger;
    this.db = db;
    this.clock = clock;
    int https = Objects.requireNonNullElse(server.getPort(), 0);
    boolean wanted = https >= 0 && !keys.isEmpty() && !Objects.equals(settings.httpPort(), -1);
    this.named = wanted ? Optional.of(openFirst(settings, https)) : Optional.empty();
    reopen();
    lost()
        .forEach(
            port ->
                LOG.atError()
                    .addKeyValue("port", port)
                    .log("certificates name a port for their CRL that another program holds"));
  }

  /** The ports that certificates name and that another program holds. */
  public List<Integer> lost() {
    return named.isEmpty()
        ? List.of()
        : needed().stream().filter(port -> !open.containsKey(port)).toList();
  }

  /** The port for new certificates; empty if the service opens none. */
  Optional<Integer> named() {
    return named;
  }

  /** Notes that a certificate will name the port until this time. */
  void keepUntil(Instant time) {
    if (named.isEmpty() || !time.isAfter(keptUntil)) {
      return;
    }
    Instant until = time.plus(SPARE);
    List<Object> values = List.of(until.toEpochMilli(), named.orElseThrow());
    ledger.run(
        writer -> {
          if (db.sql(
                      "update http_ports set needed_until = greatest(needed_until, ?) where port = ?")
                  .params(values)
                  .update()
              == 0) {
            db.sql("insert into http_ports (needed_until, port) values (?, ?)")
                .params(values)
                .update();
          }
        });
    keptUntil = until;
  }

  @Scheduled(initialDelay = 1, fixedDelay = 1, timeUnit = TimeUnit.MINUTES)
  void reopen() {
    lost().forEach(this::tryOpen);
  }

  @Override
  public void close() {
    for (WebServer server : open.values()) {
      server.stop();
      server.destroy();
    }
  }

  private int openFirst(CaSettings settings, int https) throws TakenException {
    int usual = https == 0 || https + ABOVE_HTTPS > MAX_PORT ? 0 : https + ABOVE_HTTPS;
    // A configured port or URL implies a proxy or a port mapping, so no other port will do.
    List<Integer> choices =
        settings.httpPort() != null || !settings.publicUrl().isEmpty()
            ? List.of(Objects.requireNonNullElse(settings.httpPort(), usual))
            : Stream.concat(needed().stream(), Stream.of(usual, 0)).toList();
    for (int port : choices) {
      Optional<Integer> opened = port == https && port != 0 ? Optional.empty() : tryOpen(port);
      if (opened.isPresent()) {
        return opened.orElseThrow();
      }
    }
    throw new TakenException(choices.get(0));
  }

  private Optional<Integer> tryOpen(int port) {
    // Try the port first, since Tomcat would log a stack trace if it is taken.
    try (ServerSocket trial = new ServerSocket()) {
      trial.bind(new InetSocketAddress(address, port));
    } catch (IOException taken) {
      return Optional.empty();
    }
    TomcatServletWebServerFactory factory = new TomcatServletWebServerFactory(port);
    factory.setAddress(address);
    slowClients.customize(factory);
    factory.addContextCustomizers(context -> context.setSwallowAbortedUploads(false));
    factory.addConnectorCustomizers(
        connector -> {
          connector.setProperty("maxThreads", Integer.toString(THREADS));
          connector.setProperty("minSpareThreads", "1");
          connector.setProperty("connectionTimeout", "5000");
        });
    WebServer server =
        factory.getWebServer(context -> context.addServlet("files", files).addMapping("/"));
    server.start();
    open.put(server.getPort(), server);
    return Optional.of(server.getPort());
  }

  private List<Integer> needed() {
    return db.sql("select port from http_ports where needed_until > ? order by needed_until desc")
        .param(clock.millis())
        .query((row, number) -> row.getInt(1))
        .list();
  }
}
