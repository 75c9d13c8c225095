package org.kegver.cli.internal.shared;

import java.security.SecureRandom;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.sibling.base.Text;

/** What {@code shared init} and {@code offload init} do with {@code --name}. */
public final class NewParty {
  private NewParty() {}

  /** Makes the TLS key and the certificate, and says where they are. A client has no address. */
  public static PartyCertificate make(
      Shell shell, SharedKeyFolder folder, String name, @Nullable String address) {
    Optional<Address> where = Optional.ofNullable(address).map(Address::parse);
    if (where.filter(Address::isEveryInterface).isPresent()) {
      throw new InputException(
          "--address is what others dial, so it must name this machine, not every interface");
    }
    PartyIdentity identity = PartyIdentity.generate(name, where, shell.clock(), new SecureRandom());
    folder.create(identity);
    line(shell, "TLS key", folder.tlsKeyFile() + " (secret; it stays on this machine)");
    line(shell, "Certificate", folder.cardFile(name));
    line(shell, "Fingerprint", identity.card().fingerprint().hex());
    return identity.card();
  }

  static void line(Shell shell, String label, Object value) {
    shell
        .out()
        .println(String.format(Locale.ROOT, "%-13s%s", label, Text.printable(value.toString())));
  }
}
