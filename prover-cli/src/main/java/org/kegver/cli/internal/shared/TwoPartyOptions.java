package org.kegver.cli.internal.shared;

import java.security.SecureRandom;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.cli.internal.shell.ProgressLine;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.protocols.internal.sharedkey.ceremony.KeygenTerms;
import org.kegver.protocols.internal.sharedkey.ceremony.OwnParameters;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.sibling.base.Text;
import picocli.CommandLine.Option;

/** The options of {@code shared keygen} that only a cluster of two has. */
final class TwoPartyOptions {
  @Option(
      names = "--semi-honest",
      description =
          "Two servers: trust the other to follow the protocol. Faster, but a cheater can learn the key.")
  boolean semiHonest;

  @Option(
      names = "--hand-over-to",
      paramLabel = "NAME",
      description =
          "Two servers: NAME gets the whole key, which the other, the CA, knows to be jointly random. Both give the same NAME.")
  @Nullable String recipient;

  KeygenTerms terms(Cluster cluster) {
    int count = cluster.servers().size();
    if (count != 2 && (semiHonest || recipient != null)) {
      throw new InputException(
          (semiHonest ? "--semi-honest" : "--hand-over-to")
              + " is for a cluster of two servers, and this one has "
              + count);
    }
    if (semiHonest && recipient != null) {
      throw new InputException(
          "--hand-over-to cannot go with --semi-honest, which would assure the CA of nothing");
    }
    if (recipient != null && !cluster.names().contains(recipient)) {
      throw new InputException(
          "--hand-over-to takes "
              + String.join(" or ", cluster.names())
              + ", not "
              + Text.quote(recipient));
    }
    return new KeygenTerms(
        cluster.fingerprint(),
        cluster.bits(),
        cluster.quorum().threshold(),
        semiHonest,
        Optional.ofNullable(recipient));
  }

  /** This server's parameters, if the run needs them. The first time, making them takes a while. */
  Optional<Parameters> parameters(
      Shell shell, SharedKeyFolder folder, PartyIdentity identity, Cluster cluster) {
    if (cluster.servers().size() != 2 || semiHonest) {
      return Optional.empty();
    }
    try (ProgressLine progress = shell.progress()) {
      return Optional.of(
          OwnParameters.of(folder, identity.name(), new SecureRandom(), progress::update));
    }
  }
}
