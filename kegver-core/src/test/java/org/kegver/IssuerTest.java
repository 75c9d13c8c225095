package org.kegver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.kegver.Expect.assertRefused;
import static org.kegver.sibling.format.DerWriter.octets;

import java.io.IOException;
import java.math.BigInteger;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.Set;
import org.bouncycastle.math.ec.ECPoint;
import org.junit.jupiter.api.Test;
import org.kegver.internal.proof.Curve;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.proof.FramedHash;

class IssuerTest {
  private final Ticket.Issuer issuer = TestCa.issuer().withClock(Vectors.CLOCK);
  private final Ticket.Request request = TestCa.prover(KeyType.EC_P256).commit().ticketRequest();
  private final Set<String> answered = new HashSet<>();

  @Test
  void answersABindingOnce() throws Exception {
    assertThat(issuer.issue(request, 1, answered::add))
        .map(Ticket::binding)
        .contains(request.binding());
    assertThat(issuer.issue(request, 2, answered::add)).isEmpty();
  }

  @Test
  void givesNoTicketUnlessTheBindingIsStored() {
    assertThatThrownBy(
            () ->
                issuer.issue(
                    request,
                    1,
                    binding -> {
                      throw new IOException("the disk is full");
                    }))
        .isInstanceOf(IOException.class);
  }

  @Test
  void nonceIsFresh() throws Exception {
    assertThat(issuer.issue(request, 1, binding -> true).orElseThrow().body())
        .isNotEqualTo(issuer.issue(request, 1, binding -> true).orElseThrow().body());
  }

  @Test
  void secondFormOfOneShareGetsNoSecondTicket() {
    Bytes rsa = Edits.der(TestCa.sample("ticket-request.pem"));
    Bytes commitment = Edits.content(Edits.at(rsa, "5"));
    BigInteger shifted =
        new BigInteger(commitment.toArray()).add(TestCa.parameters().group().modulus());
    ECPoint point = Curve.P256.decodeCompressed(request.value().commitment()).orElseThrow();

    assertNoTicket(rsa, "5", Bytes.fromHex("00" + commitment.hex()), "commitment is malformed");
    assertNoTicket(rsa, "5", FramedHash.item(shifted), "commitment is malformed");
    assertNoTicket(rsa, "5", Bytes.EMPTY, "commitment is malformed");
    assertNoTicket(
        Edits.der(request.pem()),
        "5",
        Bytes.of(point.getEncoded(false)),
        "commitment is malformed");
  }

  @Test
  void refusesOtherParametersANegativeAttemptAndATimeOutOfRange() {
    Ticket.Issuer early = issuer.withClock(Clock.fixed(Instant.EPOCH, ZoneOffset.UTC));

    assertNoTicket(Edits.der(request.pem()), "1", Vectors.parameters().id(), "other parameters");
    assertRefused(() -> issuer.issue(request, -1, answered::add), "negative");
    assertRefused(() -> early.issue(request, 0, answered::add), "not valid until");
    assertThat(answered).isEmpty();
  }

  @Test
  void refusesAnyKeyButTheParametersOwn() {
    byte[] usersKey = TestCa.offline(KeyType.EC_P256).privateKeyPem().getBytes(UTF_8);

    assertRefused(
        () -> Ticket.Issuer.of(Vectors.parameters(), TestCa.sample("ticket-key.pem")),
        "not the ticket key");
    assertRefused(() -> Ticket.Issuer.of(TestCa.parameters(), usersKey), "not the Ed25519 key");
  }

  private void assertNoTicket(Bytes der, String path, Bytes value, String message) {
    Ticket.Request changed = Ticket.Request.read(Edits.replace(der, path, octets(value)).toArray());

    assertRefused(() -> issuer.issue(changed, 0, answered::add), message);
    assertThat(answered).isEmpty();
  }
}
