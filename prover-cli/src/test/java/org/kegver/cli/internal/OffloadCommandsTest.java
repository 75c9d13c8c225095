package org.kegver.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.stub.ServerCalls;
import java.io.IOException;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.kegver.protocols.internal.offload.OffloadMethod;
import org.kegver.protocols.internal.offload.RemoteServer;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.protocols.internal.transport.tls.Rpc;
import org.kegver.sibling.base.Bytes;

@Timeout(120)
class OffloadCommandsTest extends CommandFixture {
  private static final String SERVE = "offload serve --dir alice --client web/web.crt";
  private static final String STATUS = "offload status --dir web --server alice/alice.crt";

  private String address;

  @BeforeEach
  void init() throws Exception {
    address = freeAddress();
    kegver("offload init --dir alice --name alice --address " + address).assertStatus(0);
    kegver("offload init --dir web --name web").assertStatus(0);
  }

  @Test
  void aServerIsSetUpFromCertificatesAloneAndAnswersUntilItIsStopped() throws Exception {
    assertOwnerOnly("alice", "alice/tls-key.pem");
    KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
    generator.initialize(2048);
    write(
        "a=b.key",
        Base64.getEncoder().encode(generator.generateKeyPair().getPrivate().getEncoded()));
    kegver(SERVE + " --hold a=b.key=web,mail").assertRefused("\"mail\"", "no client has that name");

    StringWriter said = new StringWriter();
    FutureTask<Run> serve =
        new FutureTask<>(() -> kegver(said, SERVE + " --hold a=b.key=web --max-bits 4096"));
    Thread server = new Thread(serve);
    server.start();
    try {
      while (!said.toString().contains("\n") && !serve.isDone()) {
        Thread.sleep(5);
      }
      assertThat(said.toString())
          .startsWith("alice is listening on " + address + " for 1 client, with 1 held key");
      assertThat(kegver(STATUS).assertStatus(0).out())
          .startsWith("alice at " + address + " is serving, with moduli of up to 4096 bits");
      assertThat(kegver(STATUS + " --metrics").out()).contains("kegver_offload_items_total 0");
      kegver(SERVE).assertRefused("another program is using that port");
    } finally {
      server.interrupt();
    }
    serve.get().assertStatus(0);
    assertThat(kegver(STATUS).assertStatus(3).err()).contains("alice at " + address);
  }

  @Test
  void mistakesAreNamed() throws Exception {
    write("old.key", "-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n");
    kegver(SERVE + " --hold old.key=web").assertRefused("openssl pkcs8 -topk8");
    kegver("offload init --dir web --name web").assertRefused("never overwritten");
    kegver("offload init --dir x --name x --address 0.0.0.0:1").assertRefused("every interface");
    kegver("offload serve --dir web --client web/web.crt").assertRefused("it is a client");
    kegver(SERVE + " --queue 100").assertRefused("--queue takes 512 to");
    kegver(SERVE + " --hold site.key").assertRefused("site.key=web,mail");
    kegver(SERVE + " --hold alice/tls-key.pem=web").assertRefused("tls-key.pem", "not a plain RSA");
    kegver("offload status --dir web").assertRefused("--server");
    kegver("offload status --server alice/alice.crt").assertRefused("`kegver offload init`");
    samples("certificate.pem");
    kegver("offload status --dir web --server certificate.pem")
        .assertRefused("`kegver offload init`");
    kegver("offload status --dir web --server web/web.crt").assertRefused("it is a client");
    kegver(STATUS + " --server alice/alice.crt=127.0.0.1:1").assertRefused("each server once");
    kegver(STATUS + " --timeout 0").assertRefused("--timeout takes");
    kegver("offload bench --seconds 0").assertRefused("--seconds takes");
  }

  @Test
  void statusGoesOnAfterAMalformedAnswer() throws Exception {
    Server alice = garbling("alice", address);
    String other = freeAddress();
    kegver("offload init --dir bob --name bob --address " + other).assertStatus(0);
    Server bob = garbling("bob", other);
    try {
      assertThat(kegver(STATUS + " --server bob/bob.crt").assertStatus(3).err())
          .containsSubsequence("alice gave a malformed answer", "bob gave a malformed answer");
    } finally {
      alice.shutdownNow();
      bob.shutdownNow();
    }
  }

  private static String freeAddress() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      return "127.0.0.1:" + free.getLocalPort();
    }
  }

  /** A server that says that it is serving, and then gives no number for its largest modulus. */
  private Server garbling(String name, String where) throws IOException {
    Address listen = Address.parse(where);
    List<PartyCertificate> clients = List.of(PartyCertificate.read(bytes("web/web.crt")));
    return Rpc.start(
        Rpc.server(new SharedKeyFolder(file(name)).identity(), listen, clients, stranger -> {})
            .addService(answering(RemoteServer.HEALTH_CHECK, RemoteServer.SERVING))
            .addService(answering(OffloadMethod.MAX_MODULUS, Bytes.EMPTY)),
        listen);
  }

  private static ServerServiceDefinition answering(
      MethodDescriptor<Bytes, Bytes> method, Bytes answer) {
    return ServerServiceDefinition.builder(method.getServiceName())
        .addMethod(
            method,
            ServerCalls.asyncUnaryCall(
                (question, answers) -> {
                  answers.onNext(answer);
                  answers.onCompleted();
                }))
        .build();
  }
}
