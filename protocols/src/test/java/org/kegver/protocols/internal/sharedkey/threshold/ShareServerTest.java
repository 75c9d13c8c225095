package org.kegver.protocols.internal.sharedkey.threshold;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.transport.remotekey.PaddingHash;
import org.kegver.protocols.internal.transport.remotekey.SignatureScheme;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;

/** Who gets an answer over loopback. */
class ShareServerTest {
  @TempDir Path root;
  private DealtCluster cluster;

  @BeforeEach
  void deal() throws IOException {
    cluster = new DealtCluster(root, 2, 3);
  }

  @AfterEach
  void stop() {
    cluster.close();
  }

  @Test
  void aStrangerIsRefusedAndReported() {
    cluster.run(0, 1, 2);

    try (SharedKey key = open(cluster.stranger("mallory"), 30)) {
      assertThatThrownBy(() -> sign(key))
          .isInstanceOf(PeerException.class)
          .hasMessageContaining("0 answered");
    }
    cluster.close();
    assertThat(cluster.problems()).anyMatch(line -> line.contains("\"mallory\""));
    assertThat(cluster.logFile(0)).content().hasLineCount(1);
  }

  @Test
  void aServersKeyGetsNothingFromTheOthersWhateverItsOwnFolderSays() {
    cluster.run(1, 2);
    SharedKeyFolder stolen = new SharedKeyFolder(root.resolve("s0"));
    assertThatThrownBy(() -> open(stolen.path(), 30)).hasMessageContaining("only clients");

    stolen.changeClients(List.of(), List.of(stolen.identity().certificate()));
    try (SharedKey key = open(stolen.path(), 30)) {
      assertThatThrownBy(() -> sign(key)).hasMessageContaining("0 answered");
    }
  }

  @Test
  void aStalledServerIsGotRoundOrNamedAndOneThatComesBackIsUsed() throws IOException {
    try (ServerSocket silent = new ServerSocket();
        SharedKey patient = open(cluster.client(), 3600);
        SharedKey hasty = open(cluster.client(), 1)) {
      silent.bind(new InetSocketAddress("127.0.0.1", cluster.address(0).port()));
      cluster.run(1, 2);
      assertThat(sign(patient).length()).isEqualTo(256);

      cluster.run(1);
      assertThatThrownBy(() -> sign(hasty))
          .isInstanceOf(PeerException.class)
          .hasMessageContaining("s0 did not answer in time")
          .hasMessageContaining("s2 at " + cluster.address(2) + " refused the connection");

      cluster.run(1, 2);
      assertThat(sign(patient).length()).isEqualTo(256);
    }
  }

  private static SharedKey open(Path folder, int seconds) {
    return new SharedKey(new SharedKeyFolder(folder), Duration.ofSeconds(seconds), warning -> {});
  }

  private static Bytes sign(SharedKey key) {
    return SignatureScheme.pkcs1(PaddingHash.SHA256)
        .sign(key.operation(), Bytes.EMPTY.sha256(), new SecureRandom());
  }
}
