package org.kegver.protocols.internal.sharedkey.reshare;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.reshare.Fleet.Conduct;
import org.kegver.protocols.internal.sharedkey.run.Liar;
import org.kegver.protocols.internal.transport.message.MemoryNetwork;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.sibling.base.Bytes;

/** One forgery for each check. alpha deals two of the three old pieces, and cheats. */
@ExtendWith(TestSizes.class)
class CheatingDealerTest {
  private static final List<String> NAMES = List.of("alpha", "bravo", "charlie");
  private static final BigInteger RANGE = BigInteger.ONE.shiftLeft(Fleet.BITS / 2 + 128);

  /** The frame's header: the run, the number and the kind. */
  private static final int HEADER = 38;

  @TempDir Path root;
  private Fleet fleet;
  private ResharingPlan plan;
  private Map<String, RuntimeException> failures;

  /** A multiple of g's order with as many bits as n, which only a test can know. */
  private BigInteger phi;

  @BeforeEach
  void deal() throws IOException {
    fleet = Fleet.dealt(root, 2, "alpha", "bravo", "charlie");
    plan = fleet.plan(NAMES, 2, "alpha", "bravo", "charlie");
    BigInteger multiple =
        Fleet.exponent(NAMES.stream().map(fleet::share).toList())
            .multiply(plan.key().e())
            .subtract(BigInteger.ONE);
    phi = multiple.divide(multiple.divide(plan.key().n()).add(BigInteger.ONE));
  }

  @Test
  void partsThatDoNotAddUpNameTheDealerToAll() {
    run(dealing(parts -> add(parts, 1, BigInteger.ONE)));
    assertCaught("bravo", "alpha dealt parts that do not add up", "alpha");
    assertCaught("charlie", "alpha dealt parts that do not add up", "alpha");
  }

  @Test
  void aPartThatDoesNotFitItsPowerNamesTheDealerOnlyToItsReceiver() {
    run(changing(4, 1, Liar.flip(-1)));
    assertCaught("bravo", "alpha sent a bad part: it does not fit the power", "alpha");
    assertCaught("charlie", "bravo says that alpha sent it a bad part; one of the two is lying");
  }

  @Test
  void aMalformedPartIsABadPart() {
    run(changing(4, 1, body -> body.slice(0, body.length() - 1)));
    assertCaught("bravo", "alpha sent a bad part: it is cut short", "alpha");
    assertCaught("charlie", "one of the two is lying");
  }

  @Test
  void aPartAboveItsRangeIsRefused() {
    run(dealing(parts -> set(parts, 1, RANGE)));
    assertCaught("charlie", "alpha sent a bad part: it is out of range", "alpha");
    assertCaught("bravo", "one of the two is lying");
  }

  @Test
  void aNegativePartIsRefused() {
    run(dealing(parts -> set(parts, 1, BigInteger.ONE.negate())));
    assertCaught("charlie", "alpha sent a bad part: it is out of range", "alpha");
  }

  @Test
  void aRemainderThatIsTooLongIsRefused() {
    run(dealing(parts -> inflate(parts, Fleet.BITS + 3)));
    assertCaught("bravo", "alpha sent a bad part: it is out of range", "alpha");
  }

  @Test
  void aPieceThatNoShareCouldHoldNamesNobody() {
    run(dealing(parts -> inflate(parts, Fleet.BITS + 2)));
    assertCaught("bravo", "a new piece is too long for a share");
    assertCaught("alpha", "bravo says that a new piece is too long");
  }

  @Test
  void powersMustBeThoseThatWereCommittedToAndNoPartIsSentBefore() {
    List<Integer> longest = Collections.synchronizedList(new ArrayList<>());
    MemoryNetwork.Wire wire = changing(3, 1, Liar.flip(0)).wire();
    run(
        Conduct.on(
            (sender, receiver, number, message) -> {
              if (sender == 1 && message.at(HEADER - 1) == 0) {
                longest.add(number);
              }
              return wire.carry(sender, receiver, number, message);
            }));
    assertCaught("bravo", "list of powers from alpha does not fit what was committed to");
    assertThat(Collections.max(longest)).isEqualTo(3);
  }

  @Test
  void aMalformedListOfPowersNamesItsDealer() {
    run(lying("list of powers", message -> message.slice(1, message.length())));
    assertCaught("bravo", "alpha sent a malformed list of powers", "alpha");
  }

  @Test
  void serversThatHeardDifferentThingsStop() {
    run(changing(5, 1, Liar.flip(0)));
    assertCaught("bravo", "alpha says that it heard other messages");
  }

  @Test
  void aServerThatFailsTheLastComparisonStoresNothing() {
    failures = fleet.run(plan, changing(13, 1, Liar.flip(0)));
    assertCaught("bravo", "alpha says that it heard other messages");
    assertThat(fleet.store("bravo").pending()).isEmpty();
    assertThat(NAMES).allMatch(name -> fleet.share(name).key().equals(plan.key()));
  }

  @Test
  void aServerThatApprovedAnotherPlanIsDealtNothing() {
    Cluster to = plan.to();
    ResharingPlan other =
        new ResharingPlan(
            plan.key(),
            plan.from(),
            new Cluster(to.addresses(), List.of(), to.threshold(), to.bits()),
            plan.dealers());
    failures = fleet.run(NAMES, name -> name.equals("alpha") ? other : plan, Conduct.HONEST);
    assertThat(failures.get("bravo")).hasMessageContainingAll("alpha", "plan");
    assertThat(fleet.shares(NAMES)).containsOnlyKeys(plan.key());
  }

  @Test
  void aFalseComplaintIsOnlyADispute() {
    run(lying("verdict", message -> new MessageWriter().small(2 + 1).toBytes()));
    assertCaught("charlie", "alpha says that bravo sent it a bad part; one of the two is lying");
  }

  @Test
  void holdersMustAgreeInTheTrial() {
    run(lying("trial signature", Liar.flip(-1)));
    assertCaught("bravo", "the holders of a piece of d disagree");
  }

  @Test
  void theTrialSignatureMustVerify() {
    plan = fleet.plan(NAMES, 3, "alpha", "bravo", "charlie");
    run(lying("trial signature", Liar.flip(-1)));
    assertCaught("bravo", "the trial signature does not verify");
  }

  @Test
  void aFalseStoredSignatureErasesNothing() {
    failures = fleet.run(plan, changing(14, 1, Liar.flip(-1)));
    assertCaught("bravo", "alpha sent a false signature", "alpha");
    assertThat(fleet.share("bravo").key()).isEqualTo(plan.key());
    assertThat(fleet.store("bravo").pending().get(0).record().missing()).containsExactly("alpha");
  }

  /** Runs, and checks that every server has failed and is as it was. */
  private void run(Conduct conduct) {
    failures = fleet.run(plan, conduct);
    assertThat(failures).containsOnlyKeys(NAMES);
    assertThat(fleet.shares(NAMES)).containsOnlyKeys(plan.key());
  }

  private void assertCaught(String server, String message, String... culprits) {
    assertThat(failures.get(server))
        .hasMessageContaining(message)
        .isInstanceOfSatisfying(
            CheatingException.class, e -> assertThat(e.culprits()).containsExactly(culprits));
  }

  private static Conduct dealing(Consumer<List<BigInteger>> change) {
    return Conduct.cheating(
        "alpha",
        talk -> talk,
        (coins, piece, bits, count) -> {
          List<BigInteger> parts = Redealing.Splitter.HONEST.split(coins, piece, bits, count);
          change.accept(parts);
          return parts;
        });
  }

  private static Conduct lying(String step, UnaryOperator<Bytes> change) {
    return Conduct.cheating(
        "alpha", talk -> new Liar(talk, step, occasion -> true, change), Redealing.Splitter.HONEST);
  }

  /** Changes the body of alpha's message with this number to one receiver. */
  private static Conduct changing(int which, int victim, UnaryOperator<Bytes> change) {
    return Conduct.on(
        (sender, receiver, number, message) ->
            List.of(
                sender == 0 && receiver == victim && number == which
                    ? Bytes.concat(
                        List.of(
                            message.slice(0, HEADER),
                            change.apply(message.slice(HEADER, message.length()))))
                    : message));
  }

  private static void add(List<BigInteger> parts, int index, BigInteger amount) {
    parts.set(index, parts.get(index).add(amount));
  }

  /** Sets a part, and keeps the sum. */
  private static void set(List<BigInteger> parts, int index, BigInteger value) {
    add(parts, 0, parts.get(index).subtract(value));
    parts.set(index, value);
  }

  /** Lengthens the remainder, and keeps its power. */
  private void inflate(List<BigInteger> parts, int bits) {
    while (parts.get(0).bitLength() < bits) {
      add(parts, 0, phi);
    }
  }
}
