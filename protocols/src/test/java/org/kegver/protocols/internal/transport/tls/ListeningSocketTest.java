package org.kegver.protocols.internal.transport.tls;

import static org.assertj.core.api.Assertions.assertThatCode;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.kegver.protocols.internal.sharedkey.cluster.Clusters;

@Timeout(120)
class ListeningSocketTest {
  @Test
  void thePortIsFreeOnceTheServerIsShutDown() throws Exception {
    PartyIdentity alice = Clusters.server("alice");
    Address address = alice.certificate().address().orElseThrow();
    InetAddress host = InetAddress.getByName(address.host());
    var builder = Rpc.server(alice, address, List.of(alice.certificate()), stranger -> {});
    for (int i = 0; i < 300; i++) {
      Rpc.start(builder, address).shutdownNow();
      assertThatCode(() -> new ServerSocket(address.port(), 1, host).close())
          .as("round %d", i)
          .doesNotThrowAnyException();
    }
  }
}
