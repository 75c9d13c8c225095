package org.kegver.cli.internal.shared;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.protocols.internal.cluster.Folder;
import org.kegver.protocols.internal.tls.Address;
import picocli.CommandLine.Option;

/** The option that names a party's folder. */
public final class SharedOptions {
  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "This party's folder. Default: the current one.")
  Path dir = Path.of(".");

  public Folder folder(Shell shell) {
    Path resolved = shell.resolve(dir);
    // Messages name the files as the user did, where that leads to the same place.
    return Folder.at(resolved.toAbsolutePath().equals(dir.toAbsolutePath()) ? dir : resolved);
  }

  /** The --address of a new party; a client has none. */
  public static Optional<Address> address(@Nullable String text) {
    Optional<Address> address = Optional.ofNullable(text).map(Address::parse);
    if (address.filter(given -> given.host().matches("0\\.0\\.0\\.0|[0:]*:[0:]*")).isPresent()) {
      throw new InputException(
          "--address is what others dial, so it must name this machine, not every interface");
    }
    return address;
  }
}
