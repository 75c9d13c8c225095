package org.kegver.cli.internal.shared;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.protocols.sibling.PartySetup;

/** What {@code shared init} and {@code offload init} do with {@code --name}. */
public final class NewParty {
  private NewParty() {}

  /** Makes the TLS key and the certificate, and says where they are. A client has no address. */
  public static void make(Shell shell, Path folder, String name, @Nullable String address) {
    describe(
        shell,
        new PartySetup(folder, shell::read)
            .makeIdentity(name, Optional.ofNullable(address), shell.clock()));
  }

  static void describe(Shell shell, PartySetup.NewIdentity made) {
    line(shell, "TLS key", made.keyFile() + " (secret; it stays on this machine)");
    line(shell, "Certificate", made.certificateFile());
    line(shell, "Fingerprint", made.fingerprint());
  }

  static void line(Shell shell, String label, Object value) {
    shell.print("%-13s%s".formatted(label, value));
  }
}
