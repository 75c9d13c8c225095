package org.kegver.protocols.sibling;

import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.protocols.internal.offload.CallLimits;
import org.kegver.protocols.internal.offload.CrtKey;
import org.kegver.protocols.internal.offload.RsaKeyFiles;
import org.kegver.protocols.internal.offload.ServerEndpoint;
import org.kegver.protocols.internal.offload.server.ClientAccess;
import org.kegver.protocols.internal.offload.server.OffloadServer;
import org.kegver.protocols.internal.offload.server.OffloadServerSettings;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.reshare.EpochServer;
import org.kegver.protocols.internal.sharedkey.threshold.ShareHolder;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.protocols.internal.transport.tls.PartyFolder;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.sibling.io.BoundedReads;

/**
 * Runs a party's server until its thread is interrupted or the process ends.
 *
 * @param listen where to listen, if not at the party's own address
 * @param password asked only for a share or a key that is encrypted
 * @param problems gets a clause for all that the operator must hear of; it must not block
 */
public record PartyServer(
    Path folder, @Nullable String listen, Supplier<char[]> password, Consumer<String> problems) {
  public static final int DEFAULT_QUEUE = OffloadServerSettings.DEFAULT_QUEUE;
  public static final int DEFAULT_RATE = OffloadServerSettings.DEFAULT_RATE;
  public static final int MAX_BITS = CallLimits.MAX_BITS;

  /** Hears that the server listens, and for how many clients. */
  public interface Started {
    void listening(String name, String address, int clients);
  }

  /**
   * Whom a crypto server answers, and its limits.
   *
   * @param held the keys to hold, each as {@code FILE=CLIENT[,CLIENT]}
   */
  public record OffloadOptions(
      List<Path> clients, List<String> held, int workers, int queue, int rate, int maxBits) {}

  /** Holds the folder's share, and logs each request of the cluster's clients before it answers. */
  public void serveShare(Path log, boolean decrypts, Clock clock, Started started) {
    ShareHolder.Options settings = new ShareHolder.Options(log, decrypts, clock, problems);
    Optional<Address> address = Optional.ofNullable(listen).map(Address::parse);
    try {
      new EpochServer(new SharedKeyFolder(folder), address, password, settings)
          .serve(
              epoch ->
                  started.listening(
                      epoch.identity().name(),
                      epoch.listen().toString(),
                      epoch.cluster().clients().size()));
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  /** Computes powers and RSA's private operation for the clients. */
  public void serveOffload(OffloadOptions options, BoundedReads.Source files, Started started) {
    OffloadServerSettings settings =
        new OffloadServerSettings(
            options.workers(), options.queue(), options.rate(), options.maxBits());
    PartyIdentity identity = new PartyFolder(folder).identity();
    if (listen == null && identity.certificate().address().isEmpty()) {
      throw new InputException(
          identity.name()
              + " has no address, so it is a client; give a server's folder, or --listen");
    }
    Address address =
        listen == null
            ? identity.certificate().address().orElseThrow().toListenOn()
            : Address.parse(listen);
    ClientAccess access =
        new ClientAccess(
            options.clients().stream()
                .map(file -> files.read(file, PartyCertificate::read))
                .toList(),
            options.held().stream().map(text -> grant(text, options.maxBits(), files)).toList());
    try (OffloadServer server = new OffloadServer(identity, address, access, settings, problems)) {
      Runtime.getRuntime().addShutdownHook(new Thread(server::drain, "drain"));
      started.listening(identity.name(), address.toString(), access.clients().size());
      server.await();
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  private ClientAccess.Grant grant(String text, int maxBits, BoundedReads.Source files) {
    int split = text.lastIndexOf('=');
    if (split < 0) {
      throw new InputException(
          "--hold takes a key's file and its clients, as in site.key=web,mail");
    }
    Path file = ServerEndpoint.path(text.substring(0, split));
    CrtKey key = files.read(file, content -> RsaKeyFiles.privateKey(content, password));
    if (key.publicKey().n().bitLength() > maxBits) {
      throw new InputException(file + ": the key is larger than --max-bits allows");
    }
    return new ClientAccess.Grant(key, List.of(text.substring(split + 1).split(",", -1)));
  }
}
