package org.kegver.protocols.internal.transport.tls;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Server;
import io.grpc.Status;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.kegver.protocols.internal.sharedkey.cluster.Clusters;
import org.kegver.sibling.base.Bytes;

/** Which of a port's two certificates a caller is shown. */
class IdentityChooserTest {
  private final PartyIdentity old = Clusters.server("alice");
  private final PartyIdentity fresh = Clusters.server("alice");
  private final PartyIdentity web = Clusters.client("web");

  @Test
  void aCallerGetsTheOneThatItNamesAndOtherwiseTheFirst() {
    Address address = Clusters.freeAddress();
    Server server =
        Rpc.start(
            Rpc.server(List.of(old, fresh), address, List.of(web.certificate()), stranger -> {}),
            address);
    try {
      assertThat(connects(Rpc.clientNaming(web, fresh.certificate(), address))).isTrue();
      assertThat(connects(Rpc.clientNaming(web, old.certificate(), address))).isTrue();
      assertThat(connects(Rpc.client(web, old.certificate(), address))).isTrue();
      assertThat(connects(Rpc.client(web, fresh.certificate(), address))).isFalse();
    } finally {
      Rpc.awaitEnd(server.shutdownNow());
    }
  }

  /** Only a caller that is past the handshake hears that the method is unknown. */
  private static boolean connects(ManagedChannelBuilder<?> builder) {
    ManagedChannel client = builder.build();
    CompletableFuture<Status> end = new CompletableFuture<>();
    Rpc.ask(
        client,
        ByteMethods.unary("none", "None"),
        CallOptions.DEFAULT,
        Bytes.EMPTY,
        end,
        (status, replies) -> end.complete(status));
    Status status = end.join();
    client.shutdownNow();
    return status.getCode() == Status.Code.UNIMPLEMENTED;
  }
}
