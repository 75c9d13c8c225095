package org.kegver.protocols.internal.sharedkey.setup;

import java.math.BigInteger;
import java.security.PrivateKey;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.UnaryOperator;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.protocols.internal.sharedkey.ceremony.Attendance;
import org.kegver.protocols.internal.sharedkey.ceremony.Ceremony;
import org.kegver.protocols.internal.sharedkey.ceremony.Greeting;
import org.kegver.protocols.internal.sharedkey.keygen.KeygenResult;
import org.kegver.protocols.internal.sharedkey.run.Conversation;
import org.kegver.protocols.internal.sharedkey.run.PartyInRun;
import org.kegver.protocols.internal.sharedkey.run.RoundThreads;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.sharedkey.twoparty.MaliciousKeygen;
import org.kegver.protocols.internal.transport.message.Channel;
import org.kegver.protocols.internal.transport.message.FramedLink;
import org.kegver.protocols.internal.transport.message.MessageReader;
import org.kegver.protocols.internal.transport.message.MessageWriter;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.protocol.DraftParameters;
import org.kegver.sibling.protocol.NewTicketKey;
import org.kegver.sibling.setup.SetupStatement;

/** One party's part in one joint setup. Any failure ends it, and nothing of it is used again. */
public final class SetupCeremony {
  private static final Duration CLOCK_TOLERANCE = Duration.ofMinutes(5);

  /** Seconds since 1970 travel in this many bits, which reach beyond the year 4000. */
  private static final int TIME_BITS = 36;

  /** What a party brings to the ceremony, besides the terms. The key signs its statement. */
  public record Party(PrivateKey key, Clock clock, SetupLog log, SetupOutput output) {
    @Override
    public String toString() {
      return "Party[secret]";
    }
  }

  /** Parameters, and the statements of those who made them. */
  public record Witnessed(Parameters parameters, SetupStatement ofCa, SetupStatement ofWitness) {}

  /** What a party adds to its greeting. The witness's ticket key is empty. */
  private record Proposal(Instant time, Bytes ticketKey) {
    Bytes toBytes() {
      BigInteger seconds = BigInteger.valueOf(time.getEpochSecond());
      return new MessageWriter().signed(seconds, TIME_BITS).bytes(ticketKey).toBytes();
    }

    static Proposal read(MessageReader in) throws FormatException {
      return new Proposal(
          Instant.ofEpochSecond(in.signed(TIME_BITS).longValueExact()),
          in.bytes(NewTicketKey.PUBLIC_BYTES));
    }
  }

  private final FramedLink link;
  private final Attendance attendance;
  private final SetupTerms terms;
  private final Ceremony.Options options;
  private final Party party;
  private final PartyCertificate peer;

  public SetupCeremony(Channel channel, SetupTerms terms, Ceremony.Options options, Party party) {
    this(channel, terms, options, party, UnaryOperator.identity());
  }

  /** {@code conduct} wraps the conversation, so that tests can make a party cheat. */
  SetupCeremony(
      Channel channel,
      SetupTerms terms,
      Ceremony.Options options,
      Party party,
      UnaryOperator<Conversation> conduct) {
    this.link = new FramedLink(channel, options.patience());
    this.attendance = new Attendance(link, options.random(), conduct);
    this.terms = terms;
    this.options = options;
    this.party = party;
    this.peer = terms.cluster().servers().get(1 - link.self());
  }

  /** Makes the parameters with the peer, and returns once the results are stored. */
  public Ceremony.Outcome<Witnessed> hold() {
    Parameters own = options.parameters().orElseThrow();
    return hold(
        run ->
            new MaliciousKeygen(run, terms.groupBits(), own, options.random(), options.progress())
                .modulus());
  }

  /** Takes the step that makes the modulus, which most tests replace since it is slow. */
  Ceremony.Outcome<Witnessed> hold(Function<Run, KeygenResult<BigInteger>> modulus) {
    return attendance.attend(options.threads(), workers -> steps(workers, modulus));
  }

  private Ceremony.Outcome<Witnessed> steps(
      RoundThreads workers, Function<Run, KeygenResult<BigInteger>> modulus) {
    Optional<NewTicketKey> ticketKey =
        link.self() == terms.caIndex()
            ? Optional.of(NewTicketKey.generate(options.random()))
            : Optional.empty();
    Proposal own =
        new Proposal(
            party.clock().instant(), ticketKey.map(NewTicketKey::publicKey).orElse(Bytes.EMPTY));
    Greeting<Proposal> greeting =
        Greeting.hold(link, terms, own.toBytes(), Proposal::read, options.random());
    DraftParameters draft = settle(greeting.extras());
    PartyInRun member = greeting.member();

    // Nothing so far bears on the modulus, so a slip in the terms does not count as a run.
    party.log().started(member.run(), peer);
    long begun = party.log().runs(peer);
    options.progress().accept("The terms agree; beginning run " + begun + " with " + peer);
    KeygenResult<Parameters> made =
        attendance.betweenTwo(member, true, workers, run -> make(run, modulus, draft));

    // The statements go in a run of their own, so that no secret of the first is still held.
    options.progress().accept("Signing and storing the statements");
    Parameters parameters = made.result();
    IntSupplier runs = () -> recordSigning(member.run(), parameters, begun);
    StatementExchange.Statements both =
        attendance.betweenTwo(
            member,
            true,
            workers,
            run -> {
              StatementExchange last =
                  new StatementExchange(
                      run, terms, parameters, party.key(), party.clock(), party.output());
              return ticketKey
                  .map(key -> last.asCa(key, runs))
                  .orElseGet(() -> last.asWitness(runs));
            });
    return new Ceremony.Outcome<>(
        new Witnessed(parameters, both.ofCa(), both.ofWitness()),
        made.candidates(),
        link.rounds(),
        link.bytesSent());
  }

  /** Settles the two terms that no operator types: the time and the CA's ticket key. */
  private DraftParameters settle(List<Proposal> proposals) {
    int other = 1 - link.self();
    Proposal theirs = proposals.get(other);
    if (theirs.ticketKey().length() != (other == terms.caIndex() ? NewTicketKey.PUBLIC_BYTES : 0)) {
      throw link.fault(other, "sent a greeting whose ticket key does not fit its role");
    }
    Instant ours = proposals.get(link.self()).time();
    if (Duration.between(ours, theirs.time()).abs().compareTo(CLOCK_TOLERANCE) > 0) {
      throw new PeerException(
          "the clock of %s says %s, but this server's says %s; correct the one that is wrong"
              .formatted(peer, theirs.time(), ours));
    }
    return terms.draft(
        Collections.min(List.of(ours, theirs.time())), proposals.get(terms.caIndex()).ticketKey());
  }

  private KeygenResult<Parameters> make(
      Run run, Function<Run, KeygenResult<BigInteger>> modulus, DraftParameters draft) {
    KeygenResult<BigInteger> found = modulus.apply(run);
    options.progress().accept("Making the generators and the setup proof");
    Parameters parameters = JointGroup.make(run, found.result(), draft);
    run.confirm();
    return new KeygenResult<>(parameters, found.candidates());
  }

  /** Counts again, since other runs may have begun from this folder in the meantime. */
  private int recordSigning(Bytes run, Parameters parameters, long begun) {
    long runs = party.log().runs(peer);
    if (runs < begun) {
      throw new InputException(party.log().file() + ": it has lost runs during the ceremony");
    }
    party.log().signed(run, peer, parameters);
    return Math.toIntExact(runs);
  }
}
