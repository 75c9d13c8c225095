package org.kegver.web.internal.pages;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.kegver.web.Reply;
import org.kegver.web.TestService;
import org.kegver.web.internal.security.Accounts;
import org.kegver.web.internal.security.Role;
import org.springframework.core.serializer.support.SerializingConverter;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.security.core.userdetails.UserDetails;

/** Someone who has the database, and an officer's account, does not become an administrator. */
class SessionEncryptionTest {
  private static final AtomicBoolean DESERIALIZED = new AtomicBoolean();
  private static final String ADMIN_PAGE = "/admin/accounts";

  private final TestService service = TestService.shared();
  private final JdbcClient db = service.bean(JdbcClient.class);
  private final String admin = Visitor.hire(service, Role.ADMIN);
  private final String officer = Visitor.hire(service, Role.OFFICER);
  private final Visitor own = Visitor.signedIn(service, officer);

  /** Notes that its bytes were read. */
  private static final class Canary implements Serializable {
    private static final long serialVersionUID = 1L;

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      in.defaultReadObject();
      DESERIALIZED.set(true);
    }
  }

  @AfterEach
  void leaveNothing() {
    db.sql("delete from spring_session where principal_name is null").update();
    service.bean(Accounts.class).setDisabled("test", admin, true);
  }

  @Test
  void aPlantedSessionIsNone() {
    UserDetails user = service.bean(LocalSessions.class).load(admin);
    plant(
        new SerializingConverter()
            .convert(
                new SecurityContextImpl(
                    UsernamePasswordAuthenticationToken.authenticated(
                        user, null, user.getAuthorities()))));

    assertSignedOut(own.get(ADMIN_PAGE));
    // A session of release 0.1.0 looks the same, and its browser can sign in again.
    own.signIn(officer, Visitor.PASSWORD);
    assertThat(own.isSignedIn()).isTrue();
  }

  @Test
  void plantedBytesAreNotDeserialized() {
    plant(new SerializingConverter().convert(new Canary()));

    assertSignedOut(own.get(ADMIN_PAGE));
    assertThat(DESERIALIZED).isFalse();
  }

  @Test
  void aSessionsIdIsNotEnough() {
    Visitor victim = Visitor.signedIn(service, admin);
    String id =
        db.sql("select session_id from spring_session where principal_name = ?")
            .param(admin)
            .query(String.class)
            .single();

    assertSignedOut(service.nobody().with("Cookie", "SESSION=" + id).get(ADMIN_PAGE));
    victim.get(ADMIN_PAGE).assertStatus(200);
  }

  @Test
  void anothersAttributesDoNotOpenInOnesOwnSession() {
    Visitor.signedIn(service, admin).get(ADMIN_PAGE).assertStatus(200);
    plant(
        db.sql(
                "select attribute_bytes from spring_session_attributes join spring_session on primary_id = session_primary_id where principal_name = ?")
            .param(admin)
            .query((row, number) -> row.getBytes(1))
            .single());

    assertSignedOut(own.get(ADMIN_PAGE));
  }

  private void plant(byte[] context) {
    assertThat(
            db.sql(
                    "update spring_session_attributes set attribute_bytes = ? where session_primary_id in (select primary_id from spring_session where principal_name = ?)")
                .params(context, officer)
                .update())
        .isOne();
  }

  private static void assertSignedOut(Reply reply) {
    assertThat(reply.assertStatus(302).header("Location")).endsWith("/login");
  }
}
