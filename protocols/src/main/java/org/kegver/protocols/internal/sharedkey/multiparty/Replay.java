package org.kegver.protocols.internal.sharedkey.multiparty;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.PartyInRun;
import org.kegver.protocols.internal.sharedkey.run.RoundThreads;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.transport.message.FramedLink;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.protocols.sibling.failure.PeerException;

/**
 * Identifies a cheater. The key is abandoned, so all servers reveal their seeds and each simulates
 * the run. Each then shows the others the first signed message it got that differs.
 *
 * <p>The earliest such message names a cheater: an honest server sends a wrong message only after
 * receiving one, and it shows that earlier one. So nobody is named unless all have answered.
 */
record Replay(
    FramedLink link,
    PartyInRun member,
    List<RunSecrets.Pledge> pledges,
    Consumer<Run> protocol,
    RoundThreads workers) {
  /** A peer is at most one round ahead, and this server may have left one round unread. */
  private static final int UNREAD_FRAMES = 2;

  /**
   * Takes this server through the replay.
   *
   * @param own what this server is to send
   * @param alarms those that have been read already, by sender
   * @param rounds how many this server has begun
   */
  CheatingException run(
      Deviation failure,
      Alarm own,
      Map<Integer, Alarm> alarms,
      List<SignedDigest> received,
      int rounds) {
    link.peers().forEach(peer -> link.send(peer, FramedLink.Kind.ALARM, own.toBytes()));
    // The failed check is no evidence: an earlier lie can make an honest server's message wrong.
    String symptom = " (the first sign, which blames nobody: " + failure.getMessage() + ")";
    try {
      List<Alarm> all = new ArrayList<>();
      for (int server = 0; server < member.size(); server++) {
        all.add(server == member.self() ? own : alarmOf(server, alarms));
      }
      long start = System.nanoTime();
      Map<SignedDigest.Place, HonestRun.Expected> expected =
          HonestRun.run(member, all.stream().map(Alarm::seed).toList(), rounds, protocol, workers);
      // A peer may be much slower at the replay than this server was.
      Duration allowance = Duration.ofNanos(System.nanoTime() - start).multipliedBy(10);
      CheatingException verdict = verdict(share(received, expected, allowance), expected, all);
      return new CheatingException(verdict.culprits(), verdict.getMessage() + symptom);
    } catch (PeerException e) {
      return new CheatingException(
          List.of(),
          "a check failed, and the replay that would name the cheater broke off: "
              + e.getMessage()
              + symptom);
    }
  }

  private Alarm alarmOf(int peer, Map<Integer, Alarm> alarms) {
    Alarm read = alarms.get(peer);
    if (read != null) {
      return read;
    }
    for (int skipped = 0; skipped <= UNREAD_FRAMES; skipped++) {
      FramedLink.Frame frame = link.receive(peer);
      if (frame.kind() == FramedLink.Kind.ALARM) {
        return Alarm.read(link, member, pledges, peer, frame.body());
      }
    }
    throw link.fault(peer, "went on after the alarm");
  }

  /** Exchanges with the peers the first wrong message that each server received. */
  private List<SignedDigest> share(
      List<SignedDigest> received,
      Map<SignedDigest.Place, HonestRun.Expected> expected,
      Duration allowance) {
    List<SignedDigest> all =
        new ArrayList<>(
            received.stream().filter(each -> isWrong(each, expected)).limit(1).toList());
    MessageWriter report = new MessageWriter().small(all.size());
    all.forEach(evidence -> evidence.write(report));
    link.peers().forEach(peer -> link.send(peer, FramedLink.Kind.DATA, report.toBytes()));
    for (int peer : link.peers()) {
      List<SignedDigest> shown =
          link.decode(
              peer,
              "message in the replay",
              link.receive(peer, allowance).body(),
              in -> in.list(in.small(2), item -> SignedDigest.read(item, member.size(), peer)));
      if (!shown.stream().allMatch(each -> each.isSigned(member.run(), pledges))) {
        throw link.fault(peer, "accused another server with a forged message");
      }
      shown.stream().filter(each -> isWrong(each, expected)).forEach(all::add);
    }
    return all;
  }

  private static boolean isWrong(
      SignedDigest evidence, Map<SignedDigest.Place, HonestRun.Expected> all) {
    HonestRun.Expected expected = all.get(evidence.place());
    return expected != null && !expected.digest().equals(evidence.digest());
  }

  private CheatingException verdict(
      List<SignedDigest> wrong,
      Map<SignedDigest.Place, HonestRun.Expected> expected,
      List<Alarm> alarms) {
    if (wrong.isEmpty()) {
      return named(
          alarms.stream().map(Alarm::raiser),
          "raised the alarm, but the replay shows that every message was right");
    }
    List<SignedDigest.Place> places = wrong.stream().map(SignedDigest::place).toList();
    SignedDigest.Place first =
        Collections.min(places, Comparator.comparingInt(SignedDigest.Place::round));
    int round = first.round();
    String step = Objects.requireNonNull(expected.get(first)).step();
    return named(
        places.stream().filter(at -> at.round() == round).map(SignedDigest.Place::sender),
        "cheated: the replay shows a wrong, signed message for the "
            + step
            + " in round "
            + (round + 1));
  }

  private CheatingException named(Stream<Integer> servers, String clause) {
    List<String> names = servers.distinct().sorted().map(member.names()::get).toList();
    return new CheatingException(names, String.join(" and ", names) + " " + clause);
  }
}
