package org.kegver.protocols.internal.sharedkey.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.sharedkey.share.Samples;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;

class SharedKeyFolderTest {
  private static final String FINGERPRINT =
      "e0aa4d051727d162139ab376ad88503c6e6fc504ec6b0e70061f47e44388d631";

  @TempDir Path path;
  private SharedKeyFolder folder;
  private String conf;

  @BeforeEach
  void copySamples() throws IOException {
    for (String name :
        List.of("tls-key.pem", "alice.crt", "cluster.conf", "share.pem", "shared-public.pem")) {
      Files.write(path.resolve(name), Samples.file(name));
    }
    folder = new SharedKeyFolder(path);
    conf = Files.readString(folder.clusterFile()).replace("\r", "");
  }

  @Test
  void theFrozenFolderIsRead() {
    Cluster cluster = folder.cluster();
    assertThat(cluster.names()).containsExactly("alice", "bob", "carol");
    assertThat(cluster.clients()).map(PartyCertificate::name).containsExactly("web");
    assertThat(cluster.address(2)).hasToString("carol.example.org:7101");
    assertThat(cluster.fingerprint().hex()).isEqualTo(FINGERPRINT);
    assertThat(cluster.indexOf(folder.identity().certificate())).isZero();
    assertThat(ClusterFile.write(cluster)).isEqualTo(conf);
    KeyShare share =
        folder.share(
            () -> {
              throw new AssertionError("this share has no password");
            });
    assertThat(share.key()).isEqualTo(folder.publicKey());
  }

  @Test
  void theFingerprintCoversServersThresholdAndBitsAlone() {
    List<PartyCertificate> servers = folder.cluster().servers();
    PartyCertificate impostor = Clusters.server("carol").certificate();
    assertThat(read(conf.replace("bob.example.org:7101", "[::1]:9")).fingerprint().hex())
        .isEqualTo(FINGERPRINT);
    assertThat(
            Cluster.of(List.of(servers.get(2), servers.get(0), servers.get(1)), List.of(), 2, 2048)
                .fingerprint()
                .hex())
        .isEqualTo(FINGERPRINT);
    assertThat(
            List.of(
                Cluster.of(servers, List.of(), 3, 2048),
                Cluster.of(servers, List.of(), 2, 3072),
                Cluster.of(List.of(servers.get(0), servers.get(1), impostor), List.of(), 2, 2048)))
        .map(cluster -> cluster.fingerprint().hex())
        .doesNotContain(FINGERPRINT);
  }

  @Test
  void theConfigurationIsReadHoweverItWasSaved() {
    byte[] windows =
        conf.replace("\n", " \r\n\t")
            .replace("bits 2048", "bits\t2048 # enough")
            .getBytes(StandardCharsets.UTF_16);
    assertThat(ClusterFile.write(ClusterFile.read(windows))).isEqualTo(conf);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      kegver-cluster 1 | kegver-cluster 2 | line 3: the file has version "2"
      kegver-cluster 1 | '' | not a cluster's configuration
      threshold 2 | threshold 4 | at most the number of servers
      threshold 2 | threshold 1 | at least 2
      threshold 2 | threshold 99999999999 | line 4: "99999999999" is not a number
      threshold 2 | '' | "threshold NUMBER" is missing
      threshold 2 | bits 2048 | line 5: bits is given twice
      threshold 2 | treshold 2 | not "treshold"
      bits 2048 | bits 2047 | 2048, 3072 or 4096 bits
      bob.example.org:7101 | bob.example.org | is not an address
      bob.example.org | carol.example.org | two servers have the address
      server bob | server robert | that of bob, not of "robert"
      client web | #client web | has no server or client line of its own
      client web | client | write this line as: client NAME
      """)
  void aBadEditIsNamed(String good, String bad, String error) throws IOException {
    Files.writeString(folder.clusterFile(), conf.replace(good, bad));
    assertThatThrownBy(folder::cluster)
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith(folder.clusterFile() + ": ")
        .hasMessageContaining(error);
  }

  @Test
  void shortKeysNeedTheTestProperty() {
    String before = System.setProperty(Cluster.TEST_SIZES, "false");
    try {
      assertThatThrownBy(() -> read(conf.replace("bits 2048", "bits 1024")))
          .hasMessageEndingWith("not 1024");
      System.setProperty(Cluster.TEST_SIZES, "true");
      assertThat(read(conf.replace("bits 2048", "bits 1024")).bits()).isEqualTo(1024);
    } finally {
      System.setProperty(Cluster.TEST_SIZES, Objects.requireNonNullElse(before, "false"));
    }
  }

  @Test
  void clientsChangeAndCommentsStay() throws IOException {
    Files.writeString(folder.clusterFile(), "# ours\n" + conf);
    PartyCertificate web = folder.cluster().clients().get(0);
    PartyCertificate renewed = Clusters.client("web").certificate();
    assertThatThrownBy(() -> folder.changeClients(List.of(), List.of(renewed)))
        .hasMessageContaining("there is a client named web already");
    assertThatThrownBy(
            () -> folder.changeClients(List.of(), List.of(Clusters.client("alice").certificate())))
        .hasMessageContaining("two different certificates have the name alice");
    folder.changeClients(List.of("web"), List.of(renewed));
    assertThat(folder.cluster().clients()).containsExactly(renewed);
    folder.changeClients(List.of("web"), List.of(web));
    assertThat(folder.clusterFile()).hasContent("# ours\n" + conf);
  }

  @Test
  void theOwnCertificateIsFoundAmongOthersByItsKey() throws IOException {
    Files.writeString(
        folder.certificateFile("aaron"), Clusters.server("aaron").certificate().pem());
    Files.writeString(folder.certificateFile("junk"), "junk!");
    assertThat(folder.identity().name()).isEqualTo("alice");
    Files.delete(folder.certificateFile("alice"));
    assertThatThrownBy(folder::identity).hasMessageContaining("no NAME.crt beside it");
  }

  @Test
  void aMissingShareIsNamed() throws IOException {
    Files.delete(folder.shareFile());
    assertThatThrownBy(() -> folder.share(() -> null))
        .hasMessageContaining("share.pem: there is no such file");
  }

  private static Cluster read(String text) {
    return ClusterFile.read(text.getBytes(StandardCharsets.UTF_8));
  }
}
