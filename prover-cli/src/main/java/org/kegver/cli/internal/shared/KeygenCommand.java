package org.kegver.cli.internal.shared;

import java.security.SecureRandom;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.protocols.internal.sharedkey.ceremony.Ceremony;
import org.kegver.protocols.internal.sharedkey.ceremony.FolderStore;
import org.kegver.protocols.internal.sharedkey.ceremony.HandOverKeyFile;
import org.kegver.protocols.internal.sharedkey.ceremony.HandOverLog;
import org.kegver.protocols.internal.sharedkey.ceremony.KeygenTerms;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code kegver shared keygen}. */
@Command(
    name = "keygen",
    description = {
      "Make the key together with the cluster's other servers, with no dealer.",
      "Run it on every server, in any order. Each ends with share.pem and the public key."
    },
    footer = {
      "",
      "Examples:",
      "  kegver shared keygen --dir alice",
      "  kegver shared keygen --dir alice --password-prompt",
      "  kegver shared keygen --dir ca --hand-over-to laptop"
    })
final class KeygenCommand implements Callable<Integer> {
  private record Part(
      SharedKeyFolder folder, PartyIdentity identity, Cluster cluster, KeygenTerms terms) {}

  private final Shell shell;

  @Mixin SharedOptions party = new SharedOptions();

  @Mixin MeetingOptions meeting = new MeetingOptions();

  @Mixin TwoPartyOptions two = new TwoPartyOptions();
  @Mixin PasswordOptions password = new PasswordOptions();

  @Option(names = "--json", description = "Print the result as one JSON object.")
  boolean json;

  KeygenCommand(Shell shell) {
    this.shell = shell;
  }

  @Override
  public Integer call() {
    meeting.check();
    SharedKeyFolder folder = party.folder(shell);
    PartyIdentity identity = folder.identity();
    Cluster cluster = folder.cluster();
    cluster.indexOf(identity.card());
    play(new Part(folder, identity, cluster, two.terms(cluster)));
    return Exit.OK;
  }

  /** What can fail before the run does so before {@link #meet}. */
  private void play(Part part) {
    SharedKeyFolder folder = part.folder();
    KeygenReport report = new KeygenReport(shell, folder, part.cluster(), json);
    String user = part.terms().recipient().orElse("");
    if (user.isEmpty()) {
      FolderStore store =
          new FolderStore(folder, password.forNewFile(shell).orElse(null), new SecureRandom());
      report.shared(meet(part, ceremony -> ceremony.share(store)));
    } else if (user.equals(part.identity().name())) {
      HandOverKeyFile file =
          new HandOverKeyFile(folder, password.forNewFile(shell).orElse(null), new SecureRandom());
      report.taken(meet(part, ceremony -> ceremony.take(file)), user);
    } else if (password.isGiven()) {
      throw new InputException("the CA of a hand-over keeps no secret, so it takes no password");
    } else {
      HandOverLog log = new HandOverLog(folder, user, shell.clock());
      report.given(meet(part, ceremony -> ceremony.give(log)), user, log);
    }
  }

  private <T> T meet(Part part, Function<Ceremony, T> work) {
    Optional<Parameters> own =
        two.parameters(shell, part.folder(), part.identity(), part.cluster());
    return meeting.meet(shell, part.identity(), part.cluster(), part.terms(), own, work);
  }
}
