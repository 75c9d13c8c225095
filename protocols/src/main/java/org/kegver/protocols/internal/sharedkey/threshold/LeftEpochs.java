package org.kegver.protocols.internal.sharedkey.threshold;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.share.PublicKeyCodec;
import org.kegver.sibling.format.ConfigFile;
import org.kegver.sibling.io.BoundedReads;

/**
 * The epochs that a client has left, and their clusters. An epoch's files do not show its age, so
 * only this memory keeps a client from servers whose TLS keys may have been stolen.
 *
 * @param lines each is "epoch HEX" or "cluster HEX"
 */
record LeftEpochs(List<String> lines) {
  static final LeftEpochs NONE = new LeftEpochs(List.of());

  static Path file(SharedKeyFolder client) {
    return client.path().resolve("left-epochs.conf");
  }

  static LeftEpochs read(SharedKeyFolder client) {
    Path file = file(client);
    return Files.notExists(file) ? NONE : BoundedReads.read(file, LeftEpochs::parse);
  }

  /**
   * Adds the old files if a resharing lies between the two. Two completed runs of one plan share a
   * cluster and show no order, and a rebuilt server changes only the cluster, so neither counts.
   */
  LeftEpochs afterMove(ClientFiles old, ClientFiles fresh) {
    if (linesOf(old).stream().anyMatch(linesOf(fresh)::contains)) {
      return this;
    }
    return new LeftEpochs(Stream.concat(lines.stream(), linesOf(old).stream()).distinct().toList());
  }

  boolean includes(ClientFiles files) {
    return linesOf(files).stream().anyMatch(lines::contains);
  }

  String text() {
    return lines.stream()
        .collect(
            Collectors.joining(
                "\n", "# This client has left these, and refuses their files.\n", "\n"));
  }

  private static List<String> linesOf(ClientFiles files) {
    return List.of(
        "epoch " + PublicKeyCodec.epoch(files.key()).hex(),
        "cluster " + files.cluster().fingerprint().hex());
  }

  private static LeftEpochs parse(byte[] file) {
    return new LeftEpochs(ConfigFile.ofWords(file).all().stream().map(LeftEpochs::line).toList());
  }

  private static String line(ConfigFile.Setting setting) {
    String line = (setting.name() + " " + setting.value()).toLowerCase(Locale.ROOT);
    if (!line.matches("(epoch|cluster) [0-9a-f]{64}")) {
      throw setting.error("it must be \"epoch\" or \"cluster\", and 64 hexadecimal digits");
    }
    return line;
  }
}
