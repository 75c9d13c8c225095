package org.kegver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.kegver.Expect.assertRefused;
import static org.kegver.Expect.assertVerdict;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.security.KeyPair;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.format.Tag;

/** Section 5: one share, one seed, also when the generator repeats itself. */
class OneSeedTest {
  private final Prover prover = TestCa.prover(KeyType.EC_P256);
  private final Prover.Pending pending = prover.commit();
  private final Ticket first = TestCa.ticket(pending.ticketRequest(), Vectors.TIME, 1);
  private final Ticket second =
      TestCa.ticket(pending.ticketRequest(), Vectors.TIME.plusSeconds(1), 1);
  private final AtomicReference<String> stored = new AtomicReference<>();
  private final Prover.SeedRecord record =
      id -> stored.compareAndSet(null, id) || stored.get().equals(id);

  @Test
  void sameTicketGivesTheSameKeyAndAnotherIsRefused() {
    KeyPair key = pending.finish(first).keyPair();

    assertRefused(() -> pending.finish(second), "has met another ticket");
    assertThat(pending.finish(first).keyPair().getPrivate()).isEqualTo(key.getPrivate());
  }

  @Test
  void savedShareIsFinishedOnlyThroughItsState() {
    pending.save(null);

    assertThatThrownBy(() -> pending.finish(first)).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> pending.save(null)).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void shareThatHasMetItsTicketCannotBeSaved() {
    pending.finish(first);

    assertThatThrownBy(() -> pending.save(null)).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void resumedShareCannotBeSavedAsASecondState() {
    Prover.Pending resumed = prover.resume(save(), null, record);

    assertThatThrownBy(() -> resumed.save(null)).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void recordCarriesTheSeedFromOneRunToTheNext() {
    byte[] state = save();
    byte[] request = prover.resume(state, null, record).finish(first).request();

    assertRefused(
        () -> prover.resume(state, null, record).finish(second), "has met another ticket");
    assertThat(prover.resume(state, null, record).finish(first).request()).isEqualTo(request);
  }

  @Test
  void noResultComesOutUnlessTheSeedIsRecorded() {
    Prover.Pending resumed =
        prover.resume(
            save(),
            null,
            id -> {
              throw new IOException("the disk is full");
            });

    assertThatThrownBy(() -> resumed.finish(first)).isInstanceOf(UncheckedIOException.class);
  }

  @Test
  void falseTicketDoesNotUseUpTheShare() {
    Prover.Pending resumed = prover.resume(save(), null, record);
    Ticket forged =
        Ticket.read(Edits.change(Edits.der(first.pem()), "0.1", Edits::flipLastBit).toArray());

    assertRefused(() -> resumed.finish(forged), "not signed by the CA");
    assertRefused(
        () -> resumed.finish(Ticket.read(TestCa.sample("ticket.pem"))), "another ticket request");
    assertThat(stored).hasNullValue();
    assertVerdict(resumed.finish(first).report(), Verdict.OK);
  }

  @Test
  void stateThatIsDamagedOrForOtherParametersIsRefused() {
    byte[] state = save();
    byte[] damaged = Edits.flipLastBit(Edits.der(state)).toArray();
    byte[] foreign = Edits.change(Edits.der(state), "1.1", Edits::flipLastBit).toArray();

    assertRefused(() -> prover.resume(damaged, null, record), "damaged");
    assertRefused(() -> prover.resume(foreign, null, record), "other parameters");
  }

  @Test
  void stuckGeneratorGivesAnotherShareAtAnotherTimeOrForOtherNames() {
    Prover stuck = prover.withRandom(new Stuck());
    Bytes share = commitment(stuck);

    assertThat(commitment(stuck)).isEqualTo(share);
    assertThat(commitment(stuck.withClock(Clock.offset(Vectors.CLOCK, Duration.ofNanos(1)))))
        .isNotEqualTo(share);
    assertThat(commitment(stuck.withNames("other.example.org"))).isNotEqualTo(share);
    assertThat(commitment(prover)).isNotEqualTo(commitment(prover));
  }

  @Test
  void stuckGeneratorAndClockNeverFinishAnOnlineShareOffline() {
    Prover stuck = prover.withRandom(new Stuck());

    assertThat(Edits.content(Edits.at(transcript(stuck.proveOffline()), "3.0")))
        .isNotEqualTo(commitment(stuck));
  }

  /** Under one mask, two responses would differ by c·value, which is 128 bits shorter than it. */
  @Test
  void stuckGeneratorRepeatsNoMaskUnderAnotherChallenge() {
    Prover stuck = TestCa.prover(KeyType.RSA_2048).withRandom(new Stuck());
    Ticket.Request asked = stuck.commit().ticketRequest();
    Bytes one = transcript(stuck.commit().finish(TestCa.ticket(asked, Vectors.TIME, 1)));
    Bytes two = transcript(stuck.commit().finish(TestCa.ticket(asked, Vectors.TIME, 2)));

    List<String> responses =
        Edits.paths(one, Tag.INTEGER).stream()
            .filter(path -> path.matches("4.0.1.[345].+"))
            .toList();
    assertThat(responses).hasSize(17);
    for (String path : responses) {
      BigInteger response = Edits.integerAt(one, path);
      assertThat(response.subtract(Edits.integerAt(two, path)).bitLength())
          .isGreaterThan(response.bitLength() - 32);
    }
  }

  private byte[] save() {
    return pending.save(null).getBytes(UTF_8);
  }

  private static Bytes commitment(Prover prover) {
    return prover.commit().ticketRequest().value().commitment();
  }

  private static Bytes transcript(Prover.Result result) {
    return Edits.at(Bytes.of(result.request()), "0." + Forger.TRANSCRIPT);
  }

  private static final class Stuck extends SecureRandom {
    private static final long serialVersionUID = 1L;

    @Override
    public void nextBytes(byte[] bytes) {
      Arrays.fill(bytes, (byte) 4);
    }
  }
}
