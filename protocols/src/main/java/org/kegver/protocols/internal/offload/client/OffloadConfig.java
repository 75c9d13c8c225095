package org.kegver.protocols.internal.offload.client;

import static org.kegver.protocols.internal.offload.CallLimits.require;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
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
import org.kegver.protocols.internal.transport.remotekey.PrivateOperation;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.protocols.internal.transport.tls.PartyFolder;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.ConfigFile;
import org.kegver.sibling.format.ConfigFile.Setting;
import org.kegver.sibling.format.PasswordText;
import org.kegver.sibling.io.BoundedReads;

/**
 * A client's offload.conf, which docs/reference/offload.md describes. Reading it uses no JCA, which
 * may be in the middle of loading its providers; {@link #open} reads the files that it names.
 */
public final class OffloadConfig {
  public static final String FILE = "offload.conf";

  private static final String MAGIC = "kegver-offload";
  private static final int MAX_BYTES = 64 << 10;
  private static final int DEFAULT_TIMEOUT_SECONDS = 5;
  private static final Set<String> NAMES =
      Set.of(
          MAGIC,
          "server",
          "key",
          "held-key",
          "password-file",
          "server-learns",
          "fallback",
          "timeout");

  /** The key, and the connections behind it. */
  public record Opened(PrivateOperation key, ServerPool pool) {}

  private final Path folder;
  private final List<String> servers;
  private final Path keyFile;
  private final boolean held;
  private final Optional<Path> passwordFile;
  private final TrustLevel level;
  private final boolean fallsBack;
  private final Duration timeout;

  private OffloadConfig(Path folder, byte[] file) {
    ConfigFile config = checked(file);
    this.folder = folder;
    servers = config.each("server").stream().map(Setting::value).toList();
    passwordFile = config.optional("password-file").map(line -> path(folder, line));
    fallsBack = config.optional("fallback").map(OffloadConfig::fallsBack).orElse(false);
    timeout =
        Duration.ofSeconds(
            config.optional("timeout").map(OffloadConfig::seconds).orElse(DEFAULT_TIMEOUT_SECONDS));
    Optional<TrustLevel> learns =
        config.optional("server-learns").map(line -> line.parse(TrustLevel::of));
    held = config.optional("held-key").isPresent();
    require(
        held != config.optional("key").isPresent(),
        "give either \"key FILE\" or \"held-key FILE\"");
    keyFile = path(folder, config.required(held ? "held-key" : "key"));
    require(!servers.isEmpty(), "the line \"server CERT\" is missing");
    require(
        learns.isPresent(),
        "the line \"server-learns LEVEL\" is missing; what a server may learn has no default");
    level = learns.orElseThrow();
    require(!held || !fallsBack, "a held key is not here, so there is nothing to fall back on");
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
    PartyIdentity identity = new PartyFolder(folder).identity();
    List<ServerEndpoint> endpoints =
        ServerEndpoint.parseAll(
            servers, file -> BoundedReads.read(folder.resolve(file), PartyCertificate::read));
    Function<ServerPool, PrivateOperation> key;
    if (held) {
      RsaPublicKey publicKey = BoundedReads.read(keyFile, RsaKeyFiles::publicKey);
      key = pool -> OffloadedKey.held(publicKey, level, pool);
    } else {
      CrtKey own = BoundedReads.read(keyFile, file -> RsaKeyFiles.privateKey(file, this::password));
      key = pool -> OffloadedKey.own(own, level, pool);
    }
    ServerPool pool =
        new ServerPool(
            endpoints.stream().map(server -> new RemoteServer(identity, server, timeout)).toList(),
            fallsBack,
            warnings);
    return new Opened(key.apply(pool), pool);
  }

  /**
   * Checks the setting names before any value, so that an error never quotes a line of some other
   * file, such as a key.
   */
  private static ConfigFile checked(byte[] file) {
    require(file.length <= MAX_BYTES, "the file is larger than 64 KiB");
    ConfigFile config = ConfigFile.ofWords(file);
    require(!config.all().isEmpty(), "the file is empty");
    Setting first = config.all().get(0);
    require(
        first.name().equals(MAGIC),
        first.place() + ": the file must begin with the line \"" + MAGIC + " 1\"");
    require(
        config.required(MAGIC).value().equals("1"),
        first.place()
            + ": the file has version "
            + Text.quote(first.value())
            + ", and this KEGVER reads only 1");
    for (Setting line : config.all()) {
      require(
          NAMES.contains(line.name()),
          line.place()
              + ": a line begins with server, key, held-key, password-file, server-learns, fallback or timeout");
      require(!line.value().isEmpty(), line.place() + ": " + line.name() + " needs a value");
    }
    return config;
  }

  private static Path path(Path folder, Setting line) {
    return line.parse(name -> ConfigFile.path(folder, name));
  }

  private static boolean fallsBack(Setting line) {
    require(line.value().matches("local|none"), line.place() + ": fallback takes local or none");
    return line.value().equals("local");
  }

  private static int seconds(Setting line) {
    int seconds = line.value().matches("[1-9][0-9]{0,3}") ? Integer.parseInt(line.value()) : 0;
    if (seconds < 1 || seconds > RemoteServer.MAX_TIMEOUT_SECONDS) {
      throw line.error("timeout takes 1 to " + RemoteServer.MAX_TIMEOUT_SECONDS + " seconds");
    }
    return seconds;
  }

  private char[] password() {
    require(
        passwordFile.isPresent(), "the key has a password; add \"password-file FILE\" to " + FILE);
    return BoundedReads.read(passwordFile.orElseThrow(), PasswordText::firstLine);
  }
}
