package org.kegver.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The client behind an HTTP proxy. */
@Tag("slow")
class ProxyTest extends ClientFixture {
  @Test
  void aHostThatOnlyTheProxyKnowsEnrollsAndRenews() throws Exception {
    try (LoopbackProxy proxy = new LoopbackProxy(server.port(), head -> 200)) {
      variables.put("HTTPS_PROXY", "http://" + proxy.address());
      String line = "enroll --out out --key-type ec-p256 --code-file code.txt --ca Bücher.invalid.";

      assertThat(kegver(line + " --ca-file tls.pem").assertStatus(3).err())
          .contains("not for this host");
      kegver(line + " --ca-fingerprint " + server.fingerprint()).assertStatus(0);
      kegver("renew out --force").assertStatus(0);

      assertThat(proxy.heads())
          .isNotEmpty()
          .allMatch(head -> head.startsWith("CONNECT xn--bcher-kva.invalid:443 "))
          .noneMatch(head -> head.contains("kgv_"));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'', true",
    "localhost, false",
    "'a.test, .LOCALHOST', false",
    "*, false",
    "host, true"
  })
  void itTakesTheSameWayAsCurl(String exceptions, boolean proxied) throws Exception {
    try (LoopbackProxy proxy = new LoopbackProxy(server.port(), head -> 200)) {
      variables.put("https_proxy", proxy.address());
      variables.put("NO_PROXY", exceptions);
      kegver(enroll(server.url())).assertStatus(0);
      int tunnels = proxy.heads().size();
      assertThat(tunnels > 0).isEqualTo(proxied);

      programs()
          .withVariable("https_proxy", proxy.address())
          .withVariable("NO_PROXY", exceptions)
          .run("curl", "-qsS", "--cacert", "tls.pem", server.url() + "/api/v1/parameters/current")
          .assertStatus(0);
      assertThat(proxy.heads().size() > tunnels).isEqualTo(proxied);
    }
  }

  /** In processes of their own, since Java reads its setting for such passwords only once. */
  @Test
  void aPasswordGoesToTheProxyAlone() throws Exception {
    String basic = "Basic " + Base64.getEncoder().encodeToString("me:hunter2+@".getBytes(UTF_8));
    List<String> seen = new CopyOnWriteArrayList<>();
    relay.next(
        "requester",
        call -> {
          seen.addAll(call.exchange().getRequestHeaders().keySet());
          call.pass(text -> text);
        });
    int port = URI.create(relay.url()).getPort();
    try (LoopbackProxy proxy = new LoopbackProxy(port, head -> head.contains(basic) ? 200 : 407)) {
      String[] line = Programs.words(enroll());

      Programs wrong = programs().withVariable("HTTPS_PROXY", "me:hunter2@" + proxy.address());
      assertThat(wrong.kegver(line).assertStatus(3).err())
          .contains(proxy.address(), "407", "password")
          .doesNotContain("hunter2");
      programs()
          .withVariable("HTTPS_PROXY", "http://me:hunter2+%40@" + proxy.address())
          .kegver(line)
          .assertStatus(0);
    }
    assertThat(seen).contains("Authorization").noneMatch(name -> name.startsWith("Proxy"));
  }

  @ParameterizedTest
  @CsvSource({"403, 3", "407, 3", "502, 0"})
  void aProxysRefusalIsNamedAndOnlyItsOutageIsQuiet(int status, int exit) throws Exception {
    kegver(enroll()).assertStatus(0);
    try (LoopbackProxy proxy = new LoopbackProxy(server.port(), head -> status)) {
      variables.put("HTTPS_PROXY", proxy.address());

      kegver("renew out").assertStatus(exit);
      assertThat(kegver("renew out --force").assertStatus(3).err())
          .contains(proxy.address(), "HTTPS_PROXY", "HTTP " + status);
    }
  }
}
