package org.kegver.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.catalina.connector.Connector;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.kegver.web.internal.connections.SlowClients;
import org.kegver.web.internal.security.Role;
import org.springframework.boot.tomcat.TomcatWebServer;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServer;
import org.springframework.boot.web.server.context.WebServerApplicationContext;

/** Clients that stall in every part of a call, against services of this test on loopback. */
@Tag("slow")
class SlowClientsTest {
  private static final int THREADS = 20;
  private static final int CONNECTIONS = 200;
  private static final String NO_TIMEOUT = "server.tomcat.connection-timeout=1h";
  private static final String HOST = " HTTP/1.1\r\nHost: localhost\r\n";
  private static final String LONG_BODY = "Content-Length: 100000\r\n\r\n";
  private static final String FORM = "Content-Type: application/x-www-form-urlencoded\r\n";

  /** Its deadline never comes, so only making way can free a thread or a connection. */
  private static TestService patient;

  private static TestService strict;

  private final List<Socket> sockets = new ArrayList<>();
  private final ByteArrayOutputStream log = new ByteArrayOutputStream();
  private final PrintStream console = System.err;

  @BeforeAll
  static void start() {
    patient =
        TestService.start(
            NO_TIMEOUT,
            "kegver.limits.anonymous-deadline=59m",
            "server.tomcat.threads.max=" + THREADS,
            "server.tomcat.max-connections=" + CONNECTIONS);
    strict = TestService.start(NO_TIMEOUT, "kegver.limits.anonymous-deadline=3s");
  }

  @AfterAll
  static void stop() {
    patient.close();
    strict.close();
  }

  @BeforeEach
  void readTheLog() {
    System.setErr(new PrintStream(log, true, UTF_8));
  }

  @AfterEach
  void hangUpAndFindTheLogEmpty() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
    patient.nobody().get("/actuator/health").assertStatus(200);
    System.setErr(console);
    assertThat(log.toString(UTF_8)).doesNotContain("stack_trace");
  }

  /** Calls whose next byte makes a thread wait: in a reader of forms, or to swallow it. */
  static Stream<String> unfinishedBodies() {
    return Stream.of(
        "POST /api/v1/enrollments" + HOST + LONG_BODY,
        "POST /api/v1/tickets" + HOST + "Authorization: Bearer kgv_code_0\r\n" + LONG_BODY,
        "POST /.well-known/est/simpleenroll" + HOST + "Transfer-Encoding: chunked\r\n\r\nffff\r\n",
        "GET /actuator/health" + HOST + LONG_BODY,
        "POST /login" + HOST + FORM + LONG_BODY,
        "POST /check" + HOST + "Content-Type: multipart/form-data; boundary=b\r\n" + LONG_BODY);
  }

  @ParameterizedTest
  @MethodSource("unfinishedBodies")
  void moreSlowBodiesThanThreadsShutNobodyOut(String head) throws IOException {
    for (int i = 0; i < 2 * THREADS; i++) {
      send(connect(patient), head + "a");
    }

    patient.enroll();
  }

  @Test
  void norDoThoseOfARequester() throws IOException {
    TestService.Code spent = patient.enroll().code();
    for (int i = 0; i < 2 * THREADS; i++) {
      send(
          connect(patient), "POST /api/v1/enrollments" + HOST + bearer(spent.secret()) + LONG_BODY);
    }

    patient.enroll();
  }

  @Test
  void norDoClientsThatNeverReadFromAnAdditionalConnector() throws IOException {
    double before = cuts(patient, "crowded");
    Connector plain = new Connector();
    narrow(plain);
    ((TomcatWebServer) ((WebServerApplicationContext) patient.context()).getWebServer())
        .getTomcat()
        .getService()
        .addConnector(plain);
    patient.bean(SlowClients.class).sweep();

    stopReading(plain.getLocalPort(), "/api/v1/parameters/current");

    Readiness.await("readers make way", () -> cuts(patient, "crowded") >= before + 7);
    new Client(patient.nobody().http(), "http://127.0.0.1:" + plain.getLocalPort(), Map.of())
        .get("/api/v1/ca/crl")
        .assertStatus(200);
  }

  @Test
  void anotherTomcatCanBeGuardedToo() throws IOException {
    double before = cuts(patient, "crowded");
    TomcatServletWebServerFactory factory = new TomcatServletWebServerFactory(0);
    factory.addConnectorCustomizers(SlowClientsTest::narrow);
    patient.bean(SlowClients.class).customize(factory);
    WebServer other =
        factory.getWebServer(context -> context.addServlet("zeros", new Zeros()).addMapping("/"));
    other.start();
    try {
      patient.bean(SlowClients.class).sweep();
      stopReading(other.getPort(), "/");

      Readiness.await("readers make way", () -> cuts(patient, "crowded") >= before + 7);
    } finally {
      for (Socket socket : sockets) {
        socket.close();
      }
      other.stop();
      other.destroy();
    }
  }

  @Test
  void moreSilentConnectionsThanTomcatTakesShutNobodyOut() throws IOException {
    for (int i = 0; i < CONNECTIONS + 50; i++) {
      sockets.add(new Socket("127.0.0.1", patient.port()));
    }

    Socket late = connect(patient);
    send(late, "GET /api/v1/parameters" + HOST + "\r\n");
    assertThat(statusLine(late)).contains(" 200");
  }

  @Test
  void aStreamOfBytesDoesNotPutOffTheDeadline() throws IOException {
    List<Socket> slow = new ArrayList<>();
    for (String head :
        Stream.concat(unfinishedBodies(), Stream.of("GET /", "GET /" + HOST + "X-Slow: "))
            .toList()) {
      slow.add(send(connect(strict), head));
    }
    Socket emptyLines = connect(strict);
    Socket silent = new Socket("127.0.0.1", strict.port());
    sockets.add(silent);
    silent.setSoTimeout(60_000);

    Readiness.await(
        "each is cut",
        () -> {
          slow.removeIf(socket -> !takes(socket, "a"));
          return !takes(emptyLines, "\r\n") && slow.isEmpty();
        });
    // At most an alert of TLS comes before the end.
    assertThat(silent.getInputStream().readAllBytes()).hasSizeLessThan(100);
    assertThat(cuts(strict, "deadline")).isGreaterThanOrEqualTo(10);
  }

  @Test
  void callersWithCredentialsOutlastTheDeadlineAndEachCallHasItsOwn() throws IOException {
    List<Socket> known = new ArrayList<>();
    for (String secret : List.of(strict.token(Role.OFFICER), strict.newCode().secret())) {
      known.add(
          send(
              connect(strict),
              "POST /api/v1/verify" + HOST + bearer(secret) + "Content-Length: 2\r\n\r\na"));
    }
    Socket polling = connect(strict);
    for (int call = 0; call < 20; call++) {
      send(polling, "GET /.well-known/est/csrattrs" + HOST + "\r\n");
      assertThat(statusLine(polling)).contains(" 204");
      LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
    }

    for (Socket socket : known) {
      assertThat(statusLine(send(socket, "a"))).contains(" 200");
    }
  }

  /** Twice as many clients as {@link #narrow} has threads. */
  private void stopReading(int port, String path) throws IOException {
    for (int i = 0; i < 8; i++) {
      Socket socket = new Socket();
      sockets.add(socket);
      socket.setReceiveBufferSize(1024);
      socket.connect(new InetSocketAddress("127.0.0.1", port));
      send(socket, ("GET " + path + HOST + "\r\n").repeat(20));
    }
  }

  /** Four threads, and so little room for an answer that a thread must wait for its reader. */
  private static void narrow(Connector connector) {
    connector.setPort(0);
    connector.setProperty("address", "127.0.0.1");
    connector.setProperty("maxThreads", "4");
    connector.setProperty("connectionTimeout", "3600000");
    connector.setProperty("socket.txBufSize", "2048");
  }

  @SuppressWarnings("serial") // Tomcat never stores a servlet.
  private static final class Zeros extends HttpServlet {
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      response.getOutputStream().write(new byte[100_000]);
    }
  }

  private static double cuts(TestService service, String reason) {
    return service
        .bean(MeterRegistry.class)
        .counter("kegver.connections.cut", "reason", reason)
        .count();
  }

  private static String bearer(String secret) {
    return "Authorization: Bearer " + secret + "\r\n";
  }

  private Socket connect(TestService service) throws IOException {
    Socket socket = service.tls().getSocketFactory().createSocket("127.0.0.1", service.port());
    socket.setSoTimeout(60_000);
    // Closing would otherwise wait for the service's last word.
    socket.setSoLinger(true, 0);
    sockets.add(socket);
    return socket;
  }

  private static Socket send(Socket socket, String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(UTF_8));
    return socket;
  }

  private static boolean takes(Socket socket, String text) {
    try {
      send(socket, text);
      return true;
    } catch (IOException cut) {
      return false;
    }
  }

  /** Reads all headers of an answer. */
  private static String statusLine(Socket socket) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n") < 0) {
      int next = socket.getInputStream().read();
      assertThat(next).as("the byte after %s", head).isNotNegative();
      head.append((char) next);
    }
    return head.substring(0, head.indexOf("\r\n"));
  }
}
