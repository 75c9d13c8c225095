package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.sibling.pkix.Names;

/** {@code enroll} and {@code renew} with {@code --jwt-file}, against the real service. */
@Tag("slow")
class JwtCommandsTest extends ClientFixture {
  @Test
  void renewReadsTheRememberedFileAnew() throws Exception {
    project("api", "1");
    kegver(enrollWithJwt() + " --san api.pods.test").assertStatus(0);
    kegver("renew out --force --keep-key").assertStatus(0);
    assertThat(pair("out").key().hash()).isEqualTo(pair("out/versions/1").key().hash());

    project("api", "2");
    assertThat(kegver("renew out --force --keep-key").assertStatus(0).err()).contains("a new key");
    assertThat(pair("out").key().hash()).isNotEqualTo(pair("out/versions/1").key().hash());
    assertThat(Names.of(pair("out")).texts()).containsExactly("DNS:api.pods.test");
    for (String name : list("out/current")) {
      assertThat(text("out/current/" + name)).doesNotContain(text("token"));
    }

    Files.move(file("token"), file("moved"));
    assertThat(kegver("renew out --force").assertStatus(2).err()).contains("--jwt-file");
    kegver("renew out --jwt-file moved").assertStatus(0);
    kegver("renew out --force").assertStatus(0);
    Files.delete(file("out/current/jwt-file.txt"));
    assertThat(kegver("renew out --force --ca", server.url()).assertStatus(1).err())
        .contains("jwt-required");
  }

  @Test
  void aNewPodDropsWhatTheLastOneBegan() throws Exception {
    project("web", "1");
    relay.next("enrollments", call -> call.answer(400, "no"));
    kegver(enrollWithJwt()).assertStatus(3);
    assertThat(list("out")).contains("pending");
    project("other", "1");
    assertThat(kegver(enrollWithJwt()).assertStatus(2).err()).contains("another requester");
    project("web", "2");
    assertThat(kegver(enrollWithJwt()).assertStatus(0).out()).contains("spiffe://pods.test/web");
  }

  /** Only the client's clock moves, so the test stops the renewal at its ticket. */
  @Test
  void anExpiredCertificateStillAsksWithTheJwt() throws Exception {
    project("late", "1");
    kegver(enrollWithJwt()).assertStatus(0);
    clockOffset = Duration.ofDays(100);
    relay.next("tickets", call -> call.answer(400, "no"));
    kegver("renew out").assertStatus(3);
    assertThat(relay.bodies("tickets")).hasSize(2);
  }

  @Test
  void onlyAJwtFromAFileIsSent() throws Exception {
    Files.copy(file("tls.pem"), file("token"));
    assertThat(kegver(enrollWithJwt()).assertStatus(2).err()).contains("not a JWT");
    assertThat(kegver(enroll() + " --jwt-file token").assertStatus(2).err()).contains("only one");
    String token = ClusterTokens.sign("api", "1");
    assertThat(kegver("renew out --jwt-file", token).assertStatus(2).err())
        .contains("arguments")
        .doesNotContain(token);
    assertThat(relay.count()).isZero();
  }

  private String enrollWithJwt() {
    return enroll().replace("--code-file code.txt", "--jwt-file token");
  }

  /** Replaces the token as Kubernetes does, by switching a link. */
  private void project(String account, String pod) throws Exception {
    Path token = Files.writeString(file(account + pod), ClusterTokens.sign(account, pod));
    Files.deleteIfExists(file("token"));
    Files.createSymbolicLink(file("token"), token);
  }
}
