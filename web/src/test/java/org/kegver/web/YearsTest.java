package org.kegver.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.KeyType;
import org.kegver.Parameters;
import org.kegver.client.sibling.CertificateFolder;
import org.kegver.client.sibling.ClientContext;
import org.kegver.client.sibling.Credential;
import org.kegver.client.sibling.KeyChoices;
import org.kegver.client.sibling.ServiceAddress;
import org.kegver.client.sibling.ServiceClient;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.pages.Visitor;
import org.kegver.web.internal.params.ParameterRotation;
import org.kegver.web.internal.params.ParameterSets;
import org.kegver.web.internal.security.Role;
import org.kegver.web.internal.tls.ServerTls;

/** The real client against one service that nobody tends, on a moved clock. */
@Tag("slow")
class YearsTest {
  /**
   * A client that comes less often than daily has the harder task, and the test takes less time.
   */
  private static final int STEP_DAYS = Integer.getInteger("kegver.step-days", 14);

  private static final int FIVE_YEARS = 1840;

  @TempDir Path home;
  private TestService service;
  private Host host;

  private record Host(Clock clock, Path cache)
      implements ClientContext, CertificateFolder.RenewalListener {
    @Override
    public Optional<String> variable(String name) {
      return Optional.of(cache.toString()).filter(path -> name.equals("XDG_CACHE_HOME"));
    }

    @Override
    public Duration maxWait() {
      return Duration.ZERO;
    }

    @Override
    public Optional<char[]> newPassword() {
      return Optional.empty();
    }

    @Override
    public char[] existingPassword() {
      throw new AssertionError("no key has a password");
    }

    @Override
    public void note(String clause) {}

    @Override
    public void showProgress(String status) {}

    @Override
    public void requested(String why) {
      throw new AssertionError(why);
    }

    @Override
    public void renewed(Certificate certificate) {}
  }

  @Test
  @SuppressWarnings("try") // The provider works by being open.
  void aClientThatOnlyRenewsNeverHoldsAnExpiredCertificate() throws Exception {
    Parameters.Created first =
        Parameters.setup("Years").groupBits(2048).random(new KnownPrimes()).run();
    DataFolder data = DataFolder.open(TestService.newFolder());
    data.ensure("params.pem", first.parameters()::pem);
    data.ensure("ticket-key.pem", first::ticketKeyPem);
    try (TestService started = TestService.startIn(data.path());
        ClockedPaths paths = new ClockedPaths(started.clock())) {
      service = started;
      host = new Host(service.clock(), home.resolve("cache"));
      X509Certificate selfSigned = service.bean(ServerTls.class).pin();
      ServiceAddress byFile = new ServiceAddress(service.url(), Pki.pemOf(List.of(selfSigned)), "");
      ServiceAddress byHash = new ServiceAddress(service.url(), "", hash(selfSigned));
      List<CertificateFolder> folders =
          List.of(asOfFirstRelease("file", byFile), asOfFirstRelease("hash", byHash));
      Map<String, Instant> published = new HashMap<>();
      String current = first.parameters().fingerprint();

      for (int day = STEP_DAYS; day <= FIVE_YEARS; day += STEP_DAYS) {
        pass(STEP_DAYS);
        Instant now = service.clock().instant();
        // The first folder has shown all that it can once the self-signed certificate has ended.
        for (CertificateFolder folder : folders.subList(day < 950 ? 0 : 1, 2)) {
          assertThat(folder.certificate().notAfter()).as("day " + day).isAfter(now);
          folder.renew(
              folder::address,
              new CertificateFolder.RenewalOptions(
                  null, false, false, null, null, Optional.empty()),
              host);
        }
        sets().all().forEach(set -> published.putIfAbsent(set.parameters().fingerprint(), now));
        String latest = sets().requireCurrent().parameters().fingerprint();
        if (!latest.equals(current)) {
          assertThat(Duration.between(published.get(latest), now).toDays()).isGreaterThan(330);
          assertThat(sets().find(current).orElseThrow().parameters().notAfter())
              .isBefore(now.plus(ParameterSets.HANDOVER));
          current = latest;
        }
        if (day >= 717 && day < 730) {
          String next = sets().all().get(0).parameters().fingerprint();
          assertThat(current).isEqualTo(first.parameters().fingerprint()).isNotEqualTo(next);
          assertThat(makeKey(present(), next)).as("a pinned set").isEqualTo(next);
        }
        if (day < 825 && day + STEP_DAYS >= 825) {
          assertThat(makeKey(byFile, null)).isEqualTo(makeKey(byHash, null));
          assertThat(overview()).contains("The TLS certificate that clients pin expires at");
        }
      }

      assertThat(published).hasSize(4);
      assertThat(overview()).contains("New parameters take over").doesNotContain("expires at");
      assertOnlyAnchorsAreTrusted(byFile, byHash, folders.get(1));
      afterAPauseOfYears(byHash, folders.get(1), selfSigned.getNotBefore().toInstant());
    }
  }

  private void assertOnlyAnchorsAreTrusted(
      ServiceAddress byFile, ServiceAddress byHash, CertificateFolder folder) {
    ServerTls tls = service.bean(ServerTls.class);
    assertThat(makeKey(new ServiceAddress(service.url(), "", hash(tls.pin())), null)).isNotEmpty();
    assertThat(service.nobody().get("/api/v1/ca/tls").text().strip())
        .isEqualTo(service.file("tls.pem"));
    String unusedAnchor = Pki.pemOf(tls.anchors().subList(1, 2));
    for (ServiceAddress stale :
        List.of(
            byFile,
            byHash,
            new ServiceAddress(service.url(), "", byHash.fingerprint(), unusedAnchor),
            folder.withLearnt(new ServiceAddress(service.url(), "", "0".repeat(64))))) {
      assertThat(refusalAt(stale)).contains("is not trusted");
    }
  }

  /**
   * Two instances wake at once, when the parameters have expired and the first anchor soon will.
   */
  private void afterAPauseOfYears(ServiceAddress pin, CertificateFolder folder, Instant start) {
    service
        .clock()
        .advance(Duration.between(service.clock().instant(), start.plus(Duration.ofDays(3635))));
    ParameterRotation other =
        service.context().getAutowireCapableBeanFactory().createBean(ParameterRotation.class);
    assertThat(sets().current()).isEmpty();

    service
        .bean(ParameterRotation.class)
        .rotateIfDue(new KnownPrimes(() -> other.rotateIfDue(new KnownPrimes())));
    pass(0);

    assertThat(sets().all()).hasSize(5);
    assertThat(overview()).contains("The issuing CA expires at");
    assertThat(folder.enroll(pin, this::code, choices(null), false, false)).isTrue();

    // Only the successor, which the folder learnt in its fifth year, vouches for the service now.
    pass(25);
    assertThat(service.bean(ServerTls.class).anchors().get(0).getNotBefore().toInstant())
        .isAfter(Instant.now());
    assertThat(refusalAt(folder.address())).contains("no-credentials");
    assertThat(refusalAt(pin)).contains("is not trusted");
  }

  private String refusalAt(ServiceAddress address) {
    return catchThrowable(new ServiceClient(host, address, new Credential.None())::backUp)
        .getMessage();
  }

  private void pass(int days) {
    service.clock().advance(Duration.ofDays(days));
    service.bean(ServerTls.class).refresh();
    service.bean(ParameterRotation.class).rotateIfDue(new KnownPrimes());
  }

  /** A folder whose ca.json is as release 0.1.0 wrote it. */
  private CertificateFolder asOfFirstRelease(String name, ServiceAddress pin) throws IOException {
    CertificateFolder folder = new CertificateFolder(host, home.resolve(name));
    folder.enroll(pin, this::code, choices(null), false, false);
    Json stored =
        new Json()
            .put("version", 1)
            .put("url", pin.url())
            .put("trusted", pin.trusted())
            .put("fingerprint", pin.fingerprint());
    Files.writeString(home.resolve(name + "/current/ca.json"), stored.toString(), UTF_8);
    return folder;
  }

  /** Returns the fingerprint of the parameters that were used. */
  private String makeKey(ServiceAddress address, String parameters) {
    return new ServiceClient(host, address, code())
        .makeKey(choices(parameters))
        .report()
        .parametersFingerprint()
        .orElseThrow();
  }

  private Credential code() {
    return new Credential.Bearer(service.newCode().secret());
  }

  private ServiceAddress present() {
    return new ServiceAddress(service.url(), service.file("tls.pem") + "\n", "");
  }

  private String overview() {
    return Visitor.signedIn(service, Visitor.hire(service, Role.OFFICER)).get("/").text();
  }

  private ParameterSets sets() {
    return service.bean(ParameterSets.class);
  }

  private static KeyChoices choices(String parameters) {
    return new KeyChoices(KeyType.of("ec-p256"), null, List.of(), parameters);
  }

  private static String hash(X509Certificate certificate) {
    return Pki.der(certificate).sha256().hex();
  }
}
