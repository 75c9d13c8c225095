package org.kegver.tests;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;

/** The folders of a cluster on loopback, named s0, s1 and so on, and its real processes. */
record SharedServers(Path root, Programs programs, List<Integer> ports) {
  static SharedServers create(Path root, int count, int bits) {
    System.setProperty(Cluster.TEST_SIZES, "true");
    List<Integer> ports = freePorts(count);
    List<PartyIdentity> identities = new ArrayList<>();
    for (int port : ports) {
      Optional<Address> address = Optional.of(new Address("127.0.0.1", port));
      identities.add(
          PartyIdentity.generate(
              "s" + identities.size(), address, Clock.systemUTC(), new SecureRandom()));
    }
    List<PartyCertificate> certificates =
        identities.stream().map(PartyIdentity::certificate).toList();
    for (PartyIdentity identity : identities) {
      SharedKeyFolder folder = new SharedKeyFolder(root.resolve(identity.name()));
      folder.create(identity);
      folder.create(Cluster.of(certificates, List.of(), count / 2 + 1, bits));
    }
    String options =
        "-D" + Cluster.TEST_SIZES + "=true " + System.getProperty("kegver.trial.options", "");
    return new SharedServers(root, Programs.in(root).withVariable("JAVA_OPTS", options), ports);
  }

  static List<Integer> freePorts(int count) {
    try {
      List<ServerSocket> sockets = new ArrayList<>();
      while (sockets.size() < count) {
        sockets.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
      }
      for (ServerSocket socket : sockets) {
        socket.close();
      }
      return sockets.stream().map(ServerSocket::getLocalPort).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Running keygen(int server, String more) {
    return programs.start(Build.command(), Programs.words("shared keygen --dir s" + server + more));
  }

  /** Starts every server, and waits for all. */
  List<Programs.Result> all(IntFunction<Running> start) {
    List<Running> running = IntStream.range(0, ports.size()).mapToObj(start).toList();
    try {
      return running.stream().map(Running::await).toList();
    } finally {
      running.forEach(Running::close);
    }
  }

  static JsonNode json(Programs.Result result) {
    try {
      return new ObjectMapper().readTree(result.assertStatus(0).out());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
