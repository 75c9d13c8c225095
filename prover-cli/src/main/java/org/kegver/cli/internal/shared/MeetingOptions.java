package org.kegver.cli.internal.shared;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.kegver.Parameters;
import org.kegver.cli.internal.shell.OptionValues;
import org.kegver.cli.internal.shell.ProgressLine;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.protocols.internal.sharedkey.ceremony.Ceremony;
import org.kegver.protocols.internal.sharedkey.ceremony.KeygenTerms;
import org.kegver.protocols.internal.sharedkey.channel.GrpcChannel;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.transport.message.Channel;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.math.Arithmetic;
import picocli.CommandLine.Option;

/** The options of a command that meets the cluster's other servers for one run. */
final class MeetingOptions {
  private static final int DAY_IN_SECONDS = 86_400;
  private static final int MAX_THREADS = 256;

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "Where to listen, if not at this server's address in the cluster.")
  @Nullable String listen;

  @Option(
      names = "--wait",
      paramLabel = "SECONDS",
      description = "How long to wait for the others to start. Default: ${DEFAULT-VALUE}.")
  int waitSeconds = 600;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "How long a server may take over one message. Default: ${DEFAULT-VALUE}.")
  int timeoutSeconds = 120;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "How many threads compute. Default: one for each core.")
  int threads = Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors());

  /** Fails before anything is asked or opened. */
  void check() {
    OptionValues.requireWithin("--wait", waitSeconds, 1, DAY_IN_SECONDS);
    OptionValues.requireWithin("--timeout", timeoutSeconds, 1, DAY_IN_SECONDS);
    OptionValues.requireWithin("--threads", threads, 1, MAX_THREADS);
    Optional.ofNullable(listen).ifPresent(Address::parse);
  }

  /** Waits for the others, and holds the ceremony. */
  <T> T meet(
      Shell shell,
      PartyIdentity identity,
      Cluster cluster,
      KeygenTerms terms,
      Optional<Parameters> own,
      Function<Ceremony, T> part) {
    // The arithmetic's back end loads while the connections are made.
    new Thread(Arithmetic::current, "arithmetic").start();
    try (ProgressLine progress = shell.progress();
        Channel channel =
            GrpcChannel.open(
                identity,
                cluster,
                Optional.ofNullable(listen).map(Address::parse),
                Duration.ofSeconds(waitSeconds),
                clause -> progress.show(Text.sentence(clause)))) {
      Ceremony.Options options =
          new Ceremony.Options(
              threads, Duration.ofSeconds(timeoutSeconds), new SecureRandom(), progress::show, own);
      return part.apply(new Ceremony(channel, terms, options));
    } finally {
      // The loading would leave a temporary file if the process ended under it.
      Arithmetic.current();
    }
  }
}
