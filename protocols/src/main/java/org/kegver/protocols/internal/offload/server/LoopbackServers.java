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
public final class LoopbackServers implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(60);

  private final PartyIdentity client = identity("client");
  private final List<OffloadServer> servers = new ArrayList<>();
  private final List<ServerEndpoint> endpoints = new ArrayList<>();
  private final List<RemoteServer> connections = new ArrayList<>();

  /** Starts server1, server2 and so on, each of which holds these keys for the client. */
  public LoopbackServers(int count, OffloadServerSettings settings, List<CrtKey> held) {
    ClientAccess access =
        new ClientAccess(
            List.of(client.certificate()),
            held.stream().map(key -> new ClientAccess.Grant(key, List.of(client.name()))).toList());
    for (int i = 1; i <= count; i++) {
      PartyIdentity own = identity("server" + i);
      OffloadServer server =
          new OffloadServer(own, new Address("127.0.0.1", 0), access, settings, problem -> {});
      ServerEndpoint endpoint = new ServerEndpoint(own.certificate(), server.address());
      servers.add(server);
      endpoints.add(endpoint);
      connections.add(new RemoteServer(client, endpoint, TIMEOUT));
    }
  }

  public PartyIdentity client() {
    return client;
  }

  public List<OffloadServer> servers() {
    return List.copyOf(servers);
  }

  public List<ServerEndpoint> endpoints() {
    return List.copyOf(endpoints);
  }

  public List<RemoteServer> connections() {
    return List.copyOf(connections);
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
