package org.kegver.protocols.internal.sharedkey.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;

/** Parties and clusters on free ports of the loopback interface. */
public final class Clusters {
  private static final Set<Integer> GIVEN = new HashSet<>();

  private Clusters() {}

  public static synchronized Address freeAddress() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      return GIVEN.add(socket.getLocalPort())
          ? new Address("127.0.0.1", socket.getLocalPort())
          : freeAddress();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static PartyIdentity server(String name) {
    return PartyIdentity.generate(
        name, Optional.of(freeAddress()), Clock.systemUTC(), new SecureRandom());
  }

  public static PartyIdentity client(String name) {
    return PartyIdentity.generate(name, Optional.empty(), Clock.systemUTC(), new SecureRandom());
  }

  public static Cluster of(PartyIdentity... servers) {
    return Cluster.of(
        Stream.of(servers).map(PartyIdentity::certificate).toList(), List.of(), 2, 2048);
  }
}
