package org.kegver.protocols.internal.offload.server;

import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.kegver.protocols.internal.offload.CrtKey;
import org.kegver.protocols.internal.offload.RemoteServer;
import org.kegver.protocols.internal.offload.ServerEndpoint;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;

/** Real servers in this process, on free ports of loopback, and one client. No file is written. */
public record LoopbackServers(
    PartyIdentity client,
    List<OffloadServer> servers,
    List<ServerEndpoint> endpoints,
    List<RemoteServer> connections)
    implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(60);

  /** Starts server1, server2 and so on, each of which holds these keys for the client. */
  public static LoopbackServers start(
      int count, OffloadServerSettings settings, List<CrtKey> held) {
    PartyIdentity client = identity("client");
    List<OffloadServer> servers = new ArrayList<>();
    List<ServerEndpoint> endpoints = new ArrayList<>();
    ClientAccess access =
        new ClientAccess(
            List.of(client.certificate()),
            held.stream().map(key -> new ClientAccess.Grant(key, List.of(client.name()))).toList());
    for (int i = 1; i <= count; i++) {
      PartyIdentity own = identity("server" + i);
      OffloadServer server =
          new OffloadServer(own, new Address("127.0.0.1", 0), access, settings, problem -> {});
      servers.add(server);
      endpoints.add(new ServerEndpoint(own.certificate(), server.address()));
    }
    List<RemoteServer> connections =
        endpoints.stream().map(endpoint -> new RemoteServer(client, endpoint, TIMEOUT)).toList();
    return new LoopbackServers(client, servers, endpoints, connections);
  }

  @Override
  public void close() {
    connections.forEach(RemoteServer::close);
    servers.forEach(OffloadServer::close);
  }

  private static PartyIdentity identity(String name) {
    return PartyIdentity.generate(name, Optional.empty(), Clock.systemUTC(), new SecureRandom());
  }
}
