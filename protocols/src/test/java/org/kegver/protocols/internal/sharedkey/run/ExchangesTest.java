package org.kegver.protocols.internal.sharedkey.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.kegver.protocols.internal.transport.message.MessageReader;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;

class ExchangesTest {
  private static final PartyInRun SEAT =
      new PartyInRun(Bytes.utf8("run"), List.of("alpha", "bravo"), 0);

  private static Exchanges over(Rounds rounds) {
    return new Exchanges(rounds, SEAT, new Coins(Bytes.utf8("seed"), SEAT), true);
  }

  @Test
  void aMirroredPromiseAndOpeningAreRefused() {
    assertThatThrownBy(() -> over((step, outgoing) -> outgoing).exchange("toss", Bytes.utf8("x")))
        .isInstanceOf(Deviation.class)
        .hasMessage("the toss from bravo does not fit what was committed to here");
  }

  @Test
  void aPromiseHidesItsMessage() {
    List<Bytes> promises = new ArrayList<>();
    for (String seed : List.of("one", "two")) {
      Rounds listener =
          (step, outgoing) -> {
            promises.add(outgoing.get(1));
            throw new PeerException("gone");
          };
      Exchanges exchanges = new Exchanges(listener, SEAT, new Coins(Bytes.utf8(seed), SEAT), true);
      assertThatThrownBy(() -> exchanges.exchange("bit", Bytes.utf8("1"))).hasMessage("gone");
    }
    assertThat(promises).hasSize(2).doesNotHaveDuplicates();
  }

  @Test
  void tellingTwoServersDifferentThingsIsFoundAtTheConfirmation() {
    var endings =
        Runs.endings(
            3,
            (party, honest) -> honest,
            run -> {
              if (run.self() == 2) {
                run.round(
                    "news", peer -> new MessageWriter().small(peer), party -> MessageReader::rest);
              } else {
                run.broadcast("news", new MessageWriter().small(0), party -> MessageReader::rest);
              }
              run.confirm();
              return true;
            });
    assertThat(endings.get(0).failure()).hasMessageEndingWith("says that it heard other messages");
    assertThat(endings.get(1).failure()).hasMessageEndingWith("says that it heard other messages");
  }
}
