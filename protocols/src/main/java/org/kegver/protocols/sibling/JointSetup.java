package org.kegver.protocols.sibling;

import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.kegver.Parameters;
import org.kegver.protocols.internal.sharedkey.ceremony.Ceremony;
import org.kegver.protocols.internal.sharedkey.channel.GrpcChannel;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.setup.SetupCeremony;
import org.kegver.protocols.internal.sharedkey.setup.SetupLog;
import org.kegver.protocols.internal.sharedkey.setup.SetupOutput;
import org.kegver.protocols.internal.sharedkey.setup.SetupTerms;
import org.kegver.protocols.internal.transport.message.Channel;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.setup.SetupStatement;

/** The part of a CA, or of its witness, in making parameters whose trapdoor nobody ever has. */
public final class JointSetup {
  /**
   * What both operators choose alike.
   *
   * @param ca the party that is the CA
   * @param name the name in the parameters
   * @param notBefore the start of their validity, or null for the time of the ceremony
   */
  public record Choices(
      String ca,
      String name,
      @Nullable Instant notBefore,
      int days,
      int windowFactor,
      int groupBits) {}

  /**
   * What each operator chooses alone.
   *
   * @param waiting how long the peer may take to start
   * @param timeout how long the peer may take over one message
   */
  public record Options(@Nullable String listen, Duration waiting, Duration timeout, int threads) {}

  /** A party, its certificate's fingerprint, and its statement's count of runs and file. */
  public record Signer(String name, String certificate, int runsStarted, Path statementFile) {}

  /** A finished ceremony. Only the CA has a ticket key. */
  public record Result(
      Parameters parameters,
      Path parametersFile,
      Optional<Path> ticketKeyFile,
      Signer ca,
      Signer witness,
      int candidates,
      int rounds,
      long bytesSent) {
    public boolean isCa() {
      return ticketKeyFile.isPresent();
    }
  }

  private final SharedKeyFolder folder;
  private final SetupOutput output;
  private final Options options;
  private final Optional<Address> listen;
  private final PartyIdentity identity;
  private final SetupTerms terms;

  /** Reads the party's folder and checks the choices, and asks no peer yet. */
  public JointSetup(Path folder, Path output, Choices choices, Options options) {
    this.folder = new SharedKeyFolder(folder);
    this.output = new SetupOutput(output);
    this.options = options;
    listen = Optional.ofNullable(options.listen()).map(Address::parse);
    identity = this.folder.identity();
    Cluster cluster = this.folder.cluster();
    cluster.indexOf(identity.certificate());
    terms =
        new SetupTerms(
            cluster,
            choices.ca(),
            choices.name(),
            Optional.ofNullable(choices.notBefore()),
            choices.days(),
            choices.windowFactor(),
            choices.groupBits());
  }

  /** Holds the ceremony. An output folder that cannot take the results fails before any work. */
  public Result run(Clock clock, Consumer<String> progress) {
    terms.requireUsableAt(clock.instant());
    output.requireRoom();
    SecureRandom random = new SecureRandom();
    SetupLog log = new SetupLog(folder, clock);
    Optional<Parameters> own = Optional.of(log.ownParameters(identity.name(), random, progress));
    try (Channel channel =
        GrpcChannel.open(
            identity,
            terms.cluster(),
            listen,
            options.waiting(),
            clause -> progress.accept(Text.sentence(clause)))) {
      return result(
          new SetupCeremony(
                  channel,
                  terms,
                  new Ceremony.Options(options.threads(), options.timeout(), random, progress, own),
                  new SetupCeremony.Party(identity.key(), clock, log, output))
              .hold());
    }
  }

  private Result result(Ceremony.Outcome<SetupCeremony.Witnessed> outcome) {
    return new Result(
        outcome.result().parameters(),
        output.parametersFile(),
        identity.name().equals(terms.ca()) ? Optional.of(output.ticketKeyFile()) : Optional.empty(),
        signer(terms.caCertificate(), outcome.result().ofCa()),
        signer(terms.witnessCertificate(), outcome.result().ofWitness()),
        outcome.candidates(),
        outcome.rounds(),
        outcome.bytesSent());
  }

  private Signer signer(PartyCertificate party, SetupStatement statement) {
    return new Signer(
        party.name(),
        party.fingerprint().hex(),
        statement.runs(),
        output.statementFile(statement.signer()));
  }
}
