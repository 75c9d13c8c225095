package org.kegver.web.internal.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.web.OwnCa;
import org.kegver.web.TestClock;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.data.CaCertificates;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.Pki;

/** Another CA's certificates, with its CRL in a file or on a server on loopback. */
class ClientRevocationTest {
  private static final Duration REFRESH = Duration.ofMinutes(5);
  private static final String REVOKED = "has been revoked";
  private static final String UNKNOWN = "no current CRL";

  @TempDir Path folder;
  private final TestClock clock = new TestClock();
  private final Instant start = Instant.now().minusSeconds(60);
  private final AtomicInteger calls = new AtomicInteger();
  private final OwnCa ca = new OwnCa("Other");
  private HttpServer server;
  private OwnCa client;
  private volatile byte[] served;
  private volatile int status = 200;
  private volatile int withheld;
  private Duration timeout = Duration.ofSeconds(30);

  @BeforeEach
  void serve() throws Exception {
    served = ca.crl(start);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    server.createContext(
        "/",
        call -> {
          calls.incrementAndGet();
          call.getResponseHeaders().add("Location", "/elsewhere");
          call.sendResponseHeaders(status, served.length + (long) withheld);
          call.getResponseBody().write(served);
          call.getResponseBody().flush();
          if (withheld == 0) {
            call.close();
          }
        });
    server.start();
    client = new OwnCa("Client").under(ca).namingCrl(url());
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void aFetchedCrlIsCachedUntilItsRefresh() throws Exception {
    ClientRevocation checker = checker(List.of(), List.of());
    checker.check(client.chain());
    served = ca.crl(start.plusSeconds(1), client);
    checker.check(client.chain());
    assertThat(calls).hasValue(1);

    clock.advance(REFRESH);
    assertRefused(checker, client, 401, REVOKED);
  }

  @Test
  void anOlderOrForgedCrlDoesNotUndoARevocation() throws Exception {
    ClientRevocation checker = checker(List.of(), List.of());
    byte[] forged = new OwnCa("Other").key("EC", 384).crl(start.plusSeconds(2));
    for (byte[] next : List.of(ca.crl(start.plusSeconds(1), client), ca.crl(start), forged)) {
      served = next;
      clock.advance(REFRESH);
      assertRefused(checker, client, 401, REVOKED);
    }
    assertThat(calls).hasValue(3);
    assertRefused(checker(List.of(), List.of()), client, 503, UNKNOWN);
  }

  @Test
  void anEarlierCrlOfTheSameSecondDoesNotUndoARevocation() throws Exception {
    ClientRevocation checker = checker(List.of(), List.of());
    checker.check(client.chain());
    for (byte[] next : List.of(ca.crl(start, client), ca.crl(start))) {
      served = next;
      clock.advance(REFRESH);
      assertRefused(checker, client, 401, REVOKED);
    }
  }

  @Test
  void anAnswerThatIsNestedTooDeeplyIsAFailedFetch() throws Exception {
    ClientRevocation checker = checker(List.of(), List.of());
    checker.check(client.chain());
    served = HexFormat.of().parseHex("3080".repeat(200_000));
    clock.advance(REFRESH);

    checker.check(client.chain());
    checker.check(client.chain());

    assertThat(calls).hasValue(2);
  }

  @Test
  void anOutageIsBridgedOnlyUntilTheCrlExpires() throws Exception {
    ClientRevocation checker = checker(List.of(), List.of());
    checker.check(client.chain());
    status = 500;
    clock.advance(REFRESH);
    checker.check(client.chain());

    clock.advance(Duration.ofDays(2));
    assertRefused(checker, client, 503, UNKNOWN);
    assertRefused(checker, client, 503, UNKNOWN);
    assertThat(calls).hasValue(3);

    status = 200;
    served = ca.crl(clock.instant());
    clock.advance(CrlDownloads.RETRY);
    checker.check(client.chain());
  }

  @Test
  void aRedirectOrAnAnswerThatIsTooLargeOrTooSlowIsNoCrl() throws Exception {
    status = 302;
    assertRefused(checker(List.of(), List.of()), client, 503, UNKNOWN);
    assertThat(calls).hasValue(1);

    status = 200;
    served = Arrays.copyOf(ca.crl(start), CrlDownloads.MAX_BYTES + 1);
    assertRefused(checker(List.of(), List.of()), client, 503, UNKNOWN);

    served = ca.crl(start);
    withheld = 1;
    timeout = Duration.ofMillis(200);
    assertRefused(checker(List.of(), List.of()), client, 503, UNKNOWN);
  }

  @Test
  void aCurrentFileSavesTheCallAndIsReadAgainWhenItChanges() throws Exception {
    Files.write(folder.resolve("a.crl"), ca.crl(start));
    Files.write(folder.resolve("b.crl"), ca.crl(start));
    ClientRevocation checker = checker(List.of("a.crl", "b.crl"), List.of());
    checker.check(client.chain());

    // The CA's clock is ahead, and the other file is older.
    Files.write(folder.resolve("b.crl"), ca.crl(start.plusSeconds(600), client));
    assertRefused(checker, client, 401, REVOKED);
    Files.writeString(folder.resolve("b.crl"), "half");
    assertRefused(checker, client, 401, REVOKED);
    assertThat(calls).hasValue(0);
    assertThatThrownBy(() -> checker(List.of("b.crl"), List.of()))
        .hasMessageContainingAll("b.crl", "no readable revocation list");
  }

  @Test
  void aCertificateThatNamesNoCrlNeedsAFileOrAnExemption() throws Exception {
    OwnCa bare = new OwnCa("Bare").under(ca);
    Files.writeString(folder.resolve("ca.pem"), Pki.pemOf(ca.chain()));
    Files.write(folder.resolve("a.crl"), ca.crl(start));
    ClientRevocation exempting = checker(List.of(), List.of("ca.pem"));
    ClientRevocation both = checker(List.of("a.crl"), List.of("ca.pem"));

    assertRefused(checker(List.of(), List.of()), bare, 401, "kegver.client-crls.files");
    checker(List.of("a.crl"), List.of()).check(bare.chain());
    exempting.check(bare.chain());

    served = ca.crl(start, client);
    assertRefused(exempting, client, 401, REVOKED);
    OwnCa byLdap =
        new OwnCa("Ldap").under(ca).namingCrl("ldap://127.0.0.1:" + server.getAddress().getPort());
    assertRefused(exempting, byLdap, 401, "names no CRL");
    assertRefused(exempting, new OwnCa("Else").under(new OwnCa("Third")), 401, "names no CRL");
    clock.advance(Duration.ofDays(2));
    assertRefused(both, bare, 503, UNKNOWN);
  }

  @Test
  void aRevokedIntermediateIsRefusedBeforeItsAddressIsCalled() throws Exception {
    OwnCa intermediate = new OwnCa("Intermediate").under(ca);
    OwnCa below = new OwnCa("Below").under(intermediate).namingCrl(url());
    Files.write(folder.resolve("a.crl"), ca.crl(start, intermediate));

    assertThat(new CaCertificates(ca.chain()).path(below.chain().subList(0, 2)))
        .contains(below.chain());
    assertRefused(checker(List.of("a.crl"), List.of()), below, 401, "Intermediate\" " + REVOKED);
    assertThat(calls).hasValue(0);
  }

  private String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/ca.crl";
  }

  private ClientRevocation checker(List<String> files, List<String> exempt) {
    return new ClientRevocation(
        new ClientCrlSettings(files, exempt, REFRESH, timeout), new DataFolder(folder), clock);
  }

  private static void assertRefused(ClientRevocation checker, OwnCa who, int status, String why) {
    assertThatThrownBy(() -> checker.check(who.chain()))
        .hasMessageContaining(why)
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.status().value()).isEqualTo(status));
  }
}
