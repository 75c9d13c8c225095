package org.kegver.protocols.sibling;

import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.kegver.protocols.internal.experimental.AidedKeygen;
import org.kegver.protocols.internal.offload.RemoteServer;
import org.kegver.protocols.internal.offload.ServerEndpoint;
import org.kegver.protocols.internal.offload.client.OffloadBenchmark;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.protocols.internal.transport.tls.PartyFolder;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.io.BoundedReads;

/** What a client does with crypto servers, other than sign and decrypt through the JCA provider. */
public final class OffloadClient implements AutoCloseable {
  public static final int DEFAULT_TIMEOUT_SECONDS = RemoteServer.DEFAULT_TIMEOUT_SECONDS;
  public static final int MAX_TIMEOUT_SECONDS = RemoteServer.MAX_TIMEOUT_SECONDS;

  /** The two files of a new key, in PEM. */
  public record NewKey(String privateKey, String publicKey) {
    @Override
    public String toString() {
      return "NewKey[secret]";
    }
  }

  private final List<RemoteServer> servers;

  /**
   * Reads the client's folder and the servers' certificates, and dials no server yet.
   *
   * @param servers each as {@code CERT} or {@code CERT=HOST:PORT}
   */
  public OffloadClient(
      Path folder, List<String> servers, Duration timeout, BoundedReads.Source files) {
    List<ServerEndpoint> endpoints =
        ServerEndpoint.parseAll(servers, file -> files.read(file, PartyCertificate::read));
    PartyIdentity identity = new PartyFolder(folder).identity();
    this.servers =
        endpoints.stream().map(endpoint -> new RemoteServer(identity, endpoint, timeout)).toList();
  }

  /** A sentence about the server at this index, or a {@link PeerException} if it is not serving. */
  public String status(int index) {
    RemoteServer server = servers.get(index);
    if (!server.isServing()) {
      throw new PeerException(server + " is not serving");
    }
    return server + " is serving, with moduli of up to " + server.largestModulus() + " bits";
  }

  /** The server's metrics in Prometheus's format. Escape this untrusted text before printing. */
  public String metrics(int index) {
    return servers.get(index).metrics();
  }

  /** Makes an ordinary RSA key while two servers test its blinded candidates. */
  public NewKey makeKey(int bits, char @Nullable [] password, Consumer<String> progress) {
    return make(AidedKeygen.standard(bits), password, progress);
  }

  /** Makes an unbalanced key, with one server or two. */
  public NewKey makeUnbalancedKey(char @Nullable [] password, Consumer<String> progress) {
    return make(AidedKeygen.unbalanced(servers.size()), password, progress);
  }

  /** Measures the servers for about this long, and gives the report line by line. */
  public void bench(Duration time, Consumer<String> lines, Consumer<String> warnings) {
    new OffloadBenchmark(time, lines).run(servers, warnings);
  }

  /** As {@link #bench}, with two servers that this process starts on loopback. */
  public static void benchOwnServers(
      Duration time, Consumer<String> lines, Consumer<String> warnings) {
    new OffloadBenchmark(time, lines).run(List.of(), warnings);
  }

  @Override
  public void close() {
    servers.forEach(RemoteServer::close);
  }

  private NewKey make(AidedKeygen keygen, char @Nullable [] password, Consumer<String> progress) {
    AidedKeygen.Made made =
        keygen.make(
            servers,
            password,
            new SecureRandom(),
            tried ->
                progress.accept(tried + " attempts; " + keygen.expectedAttempts() + " expected"));
    return new NewKey(made.privateKey(), made.publicKey());
  }
}
