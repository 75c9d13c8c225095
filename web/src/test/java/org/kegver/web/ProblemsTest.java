package org.kegver.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.TestCa;
import org.kegver.web.TestService.Code;

/** Every error of a route is a problem of RFC 9457, wherever it arises. */
class ProblemsTest {
  private final TestService service = TestService.shared();

  @Test
  void unknownRoutesAndMethods() {
    service.nobody().get("/api/v2/parameters").assertProblem(401, "no-credentials");
    service.admin().get("/api/v2/parameters").assertProblem(403, "forbidden");
    service.nobody().get("/api/v1/ca/nothing").assertProblem(404, "not-found");
    service.nobody().get("/api/v1/parameters/abc").assertProblem(404, "not-found");
    service.admin().post("/api/v1/admin/nothing", "").assertProblem(404, "not-found");
    service.admin().post("/api/v1/admin/requesters/x/disable", "").assertProblem(404, "not-found");
    Reply wrong = service.admin().send("DELETE", CodeRules.CODES, BodyPublishers.noBody());
    assertThat(wrong.assertProblem(405, "method-not-allowed").header("Allow")).contains("POST");
  }

  @Test
  void callsThatSpringSecurityOrTomcatRejects() throws IOException {
    service
        .admin()
        .send("BREW", CodeRules.CODES, BodyPublishers.noBody())
        .assertProblem(400, "bad-input");
    service
        .admin()
        .send("TRACE", CodeRules.CODES, BodyPublishers.noBody())
        .assertProblem(405, "method-not-allowed");
    service.nobody().get("/api/v1/parameters;x").assertProblem(400, "bad-input");
    service.nobody().get("/api/v1/parameters/a%2Fb").assertProblem(400, "bad-input");
    assertThat(raw("GET /api/v1/%zz HTTP/1.1\r\nHost: localhost\r\n"))
        .contains(" 400 ", "problem+json", "\"bad-input\"")
        .doesNotContain("Tomcat");
  }

  @ParameterizedTest
  @ValueSource(strings = {"=7", "a%00=1", "name=%ff"})
  void malformedParameters(String query) {
    service.admin().get("/api/v1/enrollments?" + query).assertProblem(400, "bad-input");
    service
        .admin()
        .get("/api/v1/ledger/checkpoints?after=x&" + query)
        .assertProblem(400, "bad-input");
  }

  @ParameterizedTest
  @ValueSource(strings = {"multipart/form-data", "multipart/form-data; boundary=a", "a", "*/*"})
  void aRouteIgnoresTheBodysType(String type) {
    Reply reply =
        service
            .admin()
            .with("Content-Type", type)
            .post("/api/v1/verify", TestCa.sample("request.csr"));

    assertThat(reply.assertStatus(200).text()).doesNotContain("malformed");
  }

  @Test
  void aBrowsersAcceptHeaderChangesNothing() {
    Client browser = service.nobody().with("Accept", "text/html");

    browser.get("/api/v1/ca/nothing").assertProblem(404, "not-found");
    browser.get("/api/v1/parameters/abc").assertProblem(404, "not-found");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Bearer kgv_token_0", "Bearer kgv_code_0", "Bearer", "Basic ***", "Digest x"})
  void wrongCredentials(String header) {
    Reply reply = service.nobody().with("Authorization", header).get("/api/v1/requester");

    assertThat(reply.assertProblem(401, "bad-credentials").header("WWW-Authenticate"))
        .startsWith("Bearer");
  }

  @Test
  void aWebPageCannotCallARoute() {
    service
        .admin()
        .with("Origin", "https://elsewhere.example")
        .post(CodeRules.CODES, "{}")
        .assertProblem(403, "cross-site");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "null",
        "[]",
        "{}",
        "{'codes':[null]}",
        "{'codes':[{}]}",
        "{'code':[]}",
        "{'codes':[{'names':['a.example']}]} {}",
        "{'codes':[{'names':['a.example'],'names':['b.example']}]}",
        "{'codes':[{'names':'a.example'}]}",
        "{'codes':[{'names':[null]}]}",
        "{'codes':[{'names':['a b']}]}",
        "{'codes':[{'subject':'nonsense'}]}",
        "{'codes':[{'names':['a.example'],'days':1.5}]}",
        "{'codes':[{'names':['a.example'],'days':2147483647}]}",
        "{'codes':[{'names':['a.example'],'label':'a\\u0000'}]}"
      })
  void badOrdersForCodes(String body) {
    service.admin().post(CodeRules.CODES, body.replace('\'', '"')).assertProblem(400, "bad-input");
  }

  @Test
  void otherBadInput() {
    Client requester = service.as(service.newCode());
    String set = "/api/v1/admin/parameters/" + TestCa.parameters().fingerprint();

    requester.post(Calls.TICKETS, "").assertProblem(400, "bad-input");
    assertThat(
            requester
                .post(Calls.TICKETS, TestCa.caCertificatePem())
                .assertProblem(400, "bad-input")
                .field("detail"))
        .contains("certificate");
    Calls.compromise(service, "abc").assertProblem(400, "bad-input");
    service.admin().get("/api/v1/ledger/checkpoints?after=x").assertProblem(400, "bad-input");
    for (String body :
        List.of("{}", "{\"from\":\"soon\"}", "{\"from\":\"2999-01-01T00:00:00Z\"}")) {
      service.admin().post(set + "/distrust", body).assertProblem(400, "bad-input");
    }
  }

  @Test
  void aBodyIsLimitedWhetherOrNotItsLengthIsStated() throws IOException {
    byte[] large = new byte[(1 << 20) + 1];

    service
        .admin()
        .send(
            "POST",
            "/api/v1/verify",
            BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(large)))
        .assertProblem(413, "too-large");
    assertThat(
            raw(
                "POST /api/v1/verify HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: "
                    + large.length
                    + "\r\n"))
        .contains(" 413 ", "problem+json", "\"too-large\"");
  }

  @Test
  void aFormOfUnstatedLengthHasTheSameLimit() {
    byte[] form = ("username=" + "a".repeat(1 << 20)).getBytes(UTF_8);

    service
        .nobody()
        .with("Content-Type", "application/x-www-form-urlencoded")
        .send("POST", "/login", BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(form)))
        .assertStatus(413);
  }

  @Test
  void curlsFormTypeDoesNotSpoilARequest() {
    Code code = service.newCode();
    Client curl = service.as(code).with("Content-Type", "application/x-www-form-urlencoded");

    curl.post(
            Calls.ENROLLMENTS, TestService.request(curl, service.prover(code.name())).requestPem())
        .assertStatus(201);
  }

  /** Sends what Java's client would refuse to, and reads until the problem has ended. */
  private String raw(String head) throws IOException {
    try (Socket socket =
        service.tls().getSocketFactory().createSocket("127.0.0.1", service.port())) {
      socket.setSoTimeout(60_000);
      socket.getOutputStream().write((head + "Connection: close\r\n\r\n").getBytes(UTF_8));
      StringBuilder answer = new StringBuilder();
      InputStream in = socket.getInputStream();
      for (int next = in.read(); next >= 0 && next != '}'; next = in.read()) {
        answer.append((char) next);
      }
      return answer.toString();
    }
  }
}
