package org.kegver.web;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PublicKey;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.kegver.protocols.sibling.PartyServer;
import org.kegver.protocols.sibling.PartySetup;
import org.kegver.protocols.sibling.SharedKeyClient;
import org.kegver.protocols.sibling.SharedResharing;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.pkix.DistinguishedName;
import org.kegver.web.internal.data.Pki;
import org.springframework.util.FileSystemUtils;

/** A copy of a cluster that 0.1.0 made, at free ports, with its servers in this process. */
final class SampleCluster implements AutoCloseable {
  private static final Path SAMPLE = Path.of("src/test/resources/samples/shared-ca-v1");
  private static final List<String> SERVERS = List.of("a", "b", "c");

  private final Path root;
  private final Map<String, String> addresses = new HashMap<>();
  private final Map<String, Thread> running = new HashMap<>();

  /** Makes the folders a, b, c and client, and starts no server. */
  SampleCluster(Path root) throws IOException {
    this.root = root;
    String cluster = Files.readString(SAMPLE.resolve("cluster.conf"));
    List<ServerSocket> ports = new ArrayList<>();
    for (String name : SERVERS) {
      ServerSocket port = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"));
      ports.add(port);
      addresses.put(name, "127.0.0.1:" + port.getLocalPort());
      cluster = cluster.replaceFirst("(?m)^(server " + name + " ).*", "$1" + address(name));
    }
    for (ServerSocket port : ports) {
      port.close();
    }
    for (String party : List.of("a", "b", "c", "client")) {
      Path folder = root.resolve(party);
      FileSystemUtils.copyRecursively(SAMPLE.resolve(party), folder);
      Files.writeString(folder.resolve("cluster.conf"), cluster);
      for (String file : List.of("shared-public.pem", "public.pem")) {
        Files.copy(SAMPLE.resolve(file), folder.resolve(file));
      }
    }
  }

  Path folder(String party) {
    return root.resolve(party);
  }

  Path client() {
    return folder("client");
  }

  String address(String server) {
    return addresses.get(server);
  }

  Path logFile(String server) {
    return root.resolve(server).resolve("requests.jsonl");
  }

  /** Writes a CA's certificate for the key into the data folder, and returns the key. */
  PublicKey certify(String name, Path data) throws IOException, FormatException {
    try (SharedKeyClient key = new SharedKeyClient(client(), Duration.ofMinutes(1), w -> {})) {
      Bytes der =
          key.caCertificate(
              new SharedKeyClient.Padding("sha256", false),
              DistinguishedName.parse(name),
              new TestClock().instant(),
              365,
              Optional.of(0));
      Files.writeString(data.resolve("ca.pem"), Pki.pem(List.of(der)));
      return Pki.certificates(der.toArray()).get(0).getPublicKey();
    }
  }

  /** Stops the servers, and reshares the key from a and b to a, b and d. */
  SharedResharing replaceCWithD() throws IOException {
    Clock clock = Clock.systemUTC();
    try (ServerSocket port = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      addresses.put("d", "127.0.0.1:" + port.getLocalPort());
    }
    List<Path> certificates =
        List.of(
            setup("a").makeNextIdentity(Optional.empty(), clock).certificateFile(),
            setup("b").makeNextIdentity(Optional.empty(), clock).certificateFile(),
            setup("d").makeIdentity("d", Optional.of(address("d")), clock).certificateFile());
    SharedResharing plan = setup("a").planResharing(certificates, Optional.empty(), List.of());
    Duration patience = Duration.ofMinutes(2);
    var options = new SharedResharing.Options(plan.fingerprint(), null, patience, patience, 1);
    run();
    Stream.of("a", "b", "d")
        .map(
            name ->
                CompletableFuture.runAsync(
                    () -> plan.run(folder(name), options, () -> null, Optional::empty, step -> {}),
                    task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
    return plan;
  }

  /** Leaves exactly these servers running. */
  SampleCluster run(String... servers) {
    for (String name : List.copyOf(running.keySet())) {
      if (!List.of(servers).contains(name)) {
        Thread server = running.remove(name);
        server.interrupt();
        Readiness.await(name + " has stopped", () -> !server.isAlive());
      }
    }
    List.of(servers).forEach(name -> running.computeIfAbsent(name, this::start));
    return this;
  }

  @Override
  public void close() {
    run();
  }

  private PartySetup setup(String name) {
    return new PartySetup(folder(name), BoundedReads::read);
  }

  private Thread start(String name) {
    CompletableFuture<String> listening = new CompletableFuture<>();
    PartyServer server = new PartyServer(root.resolve(name), null, () -> null, problem -> {});
    Thread thread =
        new Thread(
            () ->
                server.serveShare(
                    logFile(name),
                    false,
                    Clock.systemUTC(),
                    (own, address, clients) -> listening.complete(address)));
    thread.setUncaughtExceptionHandler((own, failure) -> listening.completeExceptionally(failure));
    thread.start();
    listening.join();
    return thread;
  }
}
