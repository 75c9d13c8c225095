package org.kegver.tests.fuzz;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.kegver.Seeded;
import org.kegver.protocols.internal.sharedkey.ceremony.Greetings;
import org.kegver.protocols.internal.sharedkey.multiparty.MultipartyKeygen;
import org.kegver.protocols.internal.sharedkey.multiparty.RunSecrets;
import org.kegver.protocols.internal.sharedkey.multiparty.SignedRounds;
import org.kegver.protocols.internal.sharedkey.run.Coins;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.Exchanges;
import org.kegver.protocols.internal.sharedkey.run.PartyInRun;
import org.kegver.protocols.internal.sharedkey.run.PlainRounds;
import org.kegver.protocols.internal.sharedkey.run.RoundThreads;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.sharedkey.twoparty.MaliciousKeygen;
import org.kegver.protocols.internal.sharedkey.twoparty.Pairs;
import org.kegver.protocols.internal.sharedkey.twoparty.SemiHonestKeygen;
import org.kegver.protocols.internal.transport.message.Channel;
import org.kegver.protocols.internal.transport.message.FramedLink;
import org.kegver.protocols.internal.transport.message.MemoryNetwork;
import org.kegver.protocols.internal.transport.message.MessageReader;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;

/**
 * The messages of shared generation, whose decoders lie within its steps. An honest run in memory
 * is recorded. Party 0 then runs alone with the same coins, and hears the recording with one
 * message changed. An input is that message's number, an offset, and bytes to put there.
 */
final class Peers {
  private static final int BITS = 512;
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final RoundThreads WORKERS = new RoundThreads(1);
  private static final Set<Class<? extends Exception>> REFUSALS =
      Set.of(Deviation.class, PeerException.class, CheatingException.class);

  /** An input's message number and offset. */
  private static final int HEAD = 3;

  /** The run, the number and the kind. */
  private static final byte FRAME_HEADER = FramedLink.ID_BYTES + 6;

  private Peers() {}

  /** The greeting, frames, signed rounds, alarms and the replay. */
  static List<Parser> frames() {
    return List.of(
        parser("greeting", 3, channel -> Greetings.hold(new FramedLink(channel, PATIENCE))),
        parser("alarm", 3, Peers::raiseAlarm));
  }

  static List<Parser> generations() {
    return List.of(
        parser(
            "three parties",
            3,
            channel -> MultipartyKeygen.generate(run(channel), BITS, 2, status -> {})),
        parser(
            "two semi-honest parties",
            2,
            channel -> SemiHonestKeygen.share(run(channel), BITS, status -> {})),
        parser(
            "two parties",
            2,
            channel ->
                new MaliciousKeygen(
                        run(channel),
                        BITS,
                        Pairs.parameters(channel.self()),
                        Seeded.random("hedge"),
                        status -> {})
                    .share()));
  }

  /** Without promises, which a cheater would make for the changed message. */
  private static Run run(Channel channel) {
    PartyInRun seat = seat(channel);
    Coins coins = new Coins(Bytes.utf8("coins"), seat);
    PlainRounds rounds = new PlainRounds(new FramedLink(channel, PATIENCE));
    return new Run(seat, new Exchanges(rounds, seat, coins, false), coins, WORKERS);
  }

  private static PartyInRun seat(Channel channel) {
    return new PartyInRun(Bytes.EMPTY.sha256(), channel.names(), channel.self());
  }

  /** Party 1 signs what the replay does not expect, so that the others bring evidence. */
  private static void raiseAlarm(Channel channel) {
    List<RunSecrets> all =
        channel.names().stream().map(name -> RunSecrets.generate(Seeded.random(name))).toList();
    SignedRounds rounds =
        new SignedRounds(
            new FramedLink(channel, PATIENCE),
            seat(channel),
            all.get(channel.self()),
            all.stream().map(RunSecrets::pledge).toList());
    rounds.round("step", Collections.nCopies(3, Bytes.utf8(channel.self() == 1 ? "lie" : "")));
    rounds.blame(
        new Deviation("a lie"),
        run -> run.round("step", party -> new MessageWriter(), party -> MessageReader::rest),
        WORKERS);
  }

  private static Parser parser(String name, int size, Consumer<Channel> party) {
    List<Bytes> heard = new ArrayList<>();
    List<List<String>> names = new ArrayList<>();
    new MemoryNetwork(size, MemoryNetwork.Wire.FAITHFUL)
        .run(
            channel -> {
              if (channel.self() == 0) {
                names.add(channel.names());
                party.accept(new Recorder(channel, heard));
              } else {
                party.accept(channel);
              }
              return true;
            });
    // Most messages repeat a step, so the first and last of each length stand for them.
    Map<Integer, Integer> first = new HashMap<>();
    Map<Integer, Integer> last = new HashMap<>();
    for (int i = 0; i < heard.size(); i++) {
      first.putIfAbsent(heard.get(i).length(), i);
      last.put(heard.get(i).length(), i);
    }
    List<Integer> places =
        IntStream.range(0, heard.size())
            .filter(i -> heard.size() < 16 || first.containsValue(i) || last.containsValue(i))
            .boxed()
            .toList();
    List<Bytes> seeds = new ArrayList<>(List.of(Bytes.EMPTY));
    for (int i = 0; i < places.size(); i++) {
      seeds.add(Bytes.of(new byte[] {(byte) i, 0, FRAME_HEADER, 0}));
    }
    return new Parser(
        name,
        REFUSALS,
        input -> {
          List<Bytes> changed = new ArrayList<>(heard);
          if (input.length() >= HEAD) {
            int place = places.get(input.at(0) % places.size());
            changed.set(place, change(heard.get(place), input));
          }
          party.accept(new Player(names.get(0), changed.iterator()));
        },
        seeds);
  }

  /** No bytes cut the message there, one fills the rest of it, and more overwrite or extend it. */
  private static Bytes change(Bytes message, Bytes input) {
    int offset = (input.at(1) << 8 | input.at(2)) % (message.length() + 1);
    int count = input.length() - HEAD;
    byte[] changed =
        Arrays.copyOf(
            message.toArray(), count == 0 ? offset : Math.max(message.length(), offset + count));
    if (count == 1) {
      Arrays.fill(changed, offset, changed.length, (byte) input.at(HEAD));
    } else {
      System.arraycopy(input.toArray(), HEAD, changed, offset, count);
    }
    return Bytes.of(changed);
  }

  private record Recorder(Channel channel, List<Bytes> heard) implements Channel {
    @Override
    public List<String> names() {
      return channel.names();
    }

    @Override
    public int self() {
      return channel.self();
    }

    @Override
    public void send(int peer, Bytes message) {
      channel.send(peer, message);
    }

    @Override
    public Bytes receive(int peer, Duration patience) {
      heard.add(channel.receive(peer, patience));
      return heard.get(heard.size() - 1);
    }

    @Override
    public void close() {}
  }

  private record Player(List<String> names, Iterator<Bytes> recording) implements Channel {
    @Override
    public int self() {
      return 0;
    }

    @Override
    public void send(int peer, Bytes message) {}

    @Override
    public Bytes receive(int peer, Duration patience) {
      if (!recording.hasNext()) {
        throw new PeerException("the recording is over");
      }
      return recording.next();
    }

    @Override
    public void close() {}
  }
}
