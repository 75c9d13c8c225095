package org.kegver.protocols.internal.offload.client;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.kegver.InputException;
import org.kegver.protocols.internal.offload.CrtKey;
import org.kegver.protocols.internal.offload.RemoteServer;
import org.kegver.protocols.internal.offload.RsaKeyFiles;
import org.kegver.protocols.internal.offload.RsaPublicKey;
import org.kegver.protocols.internal.offload.ServerEndpoint;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.transport.remotekey.PrivateOperation;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.PasswordText;
import org.kegver.sibling.io.BoundedReads;

/**
 * A client's offload.conf, which docs/offload.md describes. Reading it uses no JCA, which may be in
 * the middle of loading its providers; {@link #open} reads the files that it names.
 */
public final class OffloadConfig {
  public static final String FILE = "offload.conf";

  private static final String MAGIC = "kegver-offload";
  private static final int MAX_BYTES = 64 << 10;
  private static final int DEFAULT_TIMEOUT_SECONDS = 5;
  private static final Set<String> SINGLE =
      Set.of(MAGIC, "key", "held-key", "password-file", "server-learns", "fallback", "timeout");

  /** The key, and the connections behind it. */
  public record Opened(PrivateOperation key, ServerPool pool) {}

  private final Path folder;
  private final List<String> servers = new ArrayList<>();
  private final Map<String, String> values = new HashMap<>();
  private final TrustLevel level;

  private OffloadConfig(Path folder, byte[] file) {
    this.folder = folder;
    require(file.length <= MAX_BYTES, "the file is larger than 64 KiB");
    List<String> lines = Text.decode(file).lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      try {
        take(lines.get(i).replace('\u00a0', ' ').replaceFirst("(?s)(^|\\s)#.*", "").strip());
      } catch (InputException e) {
        throw e.in("line " + (i + 1));
      }
    }
    require(values.containsKey(MAGIC), "the file is empty");
    require(!servers.isEmpty(), "the line \"server CERT\" is missing");
    require(
        values.containsKey("key") != values.containsKey("held-key"),
        "give either \"key FILE\" or \"held-key FILE\"");
    require(
        values.containsKey("server-learns"),
        "the line \"server-learns LEVEL\" is missing; what a server may learn has no default");
    level = TrustLevel.of(values.getOrDefault("server-learns", ""));
    boolean held = values.containsKey("held-key");
    require(!held || !fallsBack(), "a held key is not here, so there is nothing to fall back on");
    require(
        !held || level != TrustLevel.ONE_SHARE, "one-share needs the key itself, not a held one");
    require(
        level != TrustLevel.ONE_SHARE || servers.size() > 1, "one-share needs two servers or more");
  }

  /** Every error is an {@link InputException} that names the file. */
  public static OffloadConfig read(Path folder) {
    return BoundedReads.read(folder.resolve(FILE), file -> new OffloadConfig(folder, file));
  }

  /** Reads the keys and certificates, and asks no server yet. */
  public Opened open(Consumer<String> warnings) {
    PartyIdentity identity = SharedKeyFolder.at(folder).identity();
    List<ServerEndpoint> endpoints =
        ServerEndpoint.requireDistinct(
            servers.stream()
                .map(
                    text ->
                        ServerEndpoint.parse(
                            text,
                            file ->
                                BoundedReads.read(folder.resolve(file), PartyCertificate::read)))
                .toList());
    Function<ServerPool, PrivateOperation> key;
    if (values.containsKey("key")) {
      CrtKey own =
          BoundedReads.read(named("key"), file -> RsaKeyFiles.privateKey(file, this::password));
      key = pool -> OffloadedKey.own(own, level, pool);
    } else {
      RsaPublicKey held = BoundedReads.read(named("held-key"), RsaKeyFiles::publicKey);
      key = pool -> OffloadedKey.held(held, level, pool);
    }
    Duration timeout =
        Duration.ofSeconds(
            Optional.ofNullable(values.get("timeout"))
                .map(Integer::parseInt)
                .orElse(DEFAULT_TIMEOUT_SECONDS));
    ServerPool pool =
        new ServerPool(
            endpoints.stream().map(server -> new RemoteServer(identity, server, timeout)).toList(),
            fallsBack(),
            warnings);
    return new Opened(key.apply(pool), pool);
  }

  private void take(String line) {
    if (line.isEmpty()) {
      return;
    }
    String[] words = line.split("\\s+", 2);
    String name = words[0];
    // Checked first, so that no line of another file, such as a key's, is ever quoted.
    require(
        values.containsKey(MAGIC) || name.equals(MAGIC),
        "the file must begin with the line \"" + MAGIC + " 1\"");
    require(
        name.equals("server") || SINGLE.contains(name),
        "a line begins with server, key, held-key, password-file, server-learns, fallback or timeout");
    require(words.length == 2, name + " needs a value");
    String value = words[1];
    switch (name) {
      case MAGIC ->
          require(
              value.equals("1"),
              "the file has version " + Text.quote(value) + ", and this KEGVER reads only 1");
      case "server" -> servers.add(value);
      case "server-learns" -> TrustLevel.of(value);
      case "fallback" -> require(value.matches("local|none"), "fallback takes local or none");
      case "timeout" ->
          require(
              value.matches("[1-9][0-9]{0,3}")
                  && Integer.parseInt(value) <= RemoteServer.MAX_TIMEOUT_SECONDS,
              "timeout takes 1 to " + RemoteServer.MAX_TIMEOUT_SECONDS + " seconds");
      default -> ServerEndpoint.path(value);
    }
    require(name.equals("server") || values.put(name, value) == null, name + " is given twice");
  }

  private boolean fallsBack() {
    return "local".equals(values.get("fallback"));
  }

  private Path named(String name) {
    return folder.resolve(values.getOrDefault(name, ""));
  }

  private char[] password() {
    require(
        values.containsKey("password-file"),
        "the key has a password; add \"password-file FILE\" to " + FILE);
    return BoundedReads.read(named("password-file"), PasswordText::firstLine);
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new InputException(otherwise);
    }
  }
}
