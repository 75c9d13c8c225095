package org.kegver.cli.internal.enroll;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.kegver.InputException;
import org.kegver.cli.internal.remote.Peer;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The file ca.json, by which a renewal finds and knows the service. It holds no secret. */
final class SavedPeer {
  static final String FILE = "ca.json";

  private static final int VERSION = 1;

  private SavedPeer() {}

  static String encode(Peer peer) {
    return new Json()
            .put("version", VERSION)
            .put("url", peer.url())
            .put("trusted", peer.trusted())
            .put("fingerprint", peer.fingerprint())
        + "\n";
  }

  static Peer read(Shell shell, Path version) {
    return shell.read(version.resolve(FILE), SavedPeer::decode);
  }

  /** Makes this the service of the version in use, and says whether that was a change. */
  static boolean store(Shell shell, CertificateFolder folder, Peer peer) throws IOException {
    try {
      if (read(shell, folder.current()).equals(peer)) {
        return false;
      }
    } catch (InputException missingOrDamaged) {
      // The options have named and pinned the service, which mends the file.
    }
    folder.replaceCurrent(FILE, encode(peer).getBytes(StandardCharsets.UTF_8));
    return true;
  }

  /** A missing pin must not be taken for none, which would widen the trust. */
  private static Peer decode(byte[] file) {
    try {
      JsonNode json = new JsonMapper().readTree(Text.decode(file));
      if (json.path("version").asInt(0) == VERSION
          && Stream.of("url", "trusted", "fingerprint").allMatch(f -> json.path(f).isString())) {
        return new Peer(
            json.path("url").stringValue(),
            json.path("trusted").stringValue(),
            json.path("fingerprint").stringValue());
      }
    } catch (JacksonException notJson) {
      // Reported below.
    }
    throw new InputException("the file is damaged, or from a newer KEGVER");
  }
}
