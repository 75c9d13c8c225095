package org.kegver.protocols.internal.sharedkey.threshold;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.InputException;
import org.kegver.Vectors;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.share.PublicKeyCodec;

class ClientUpdateTest {
  private final List<String> warnings = new ArrayList<>();

  @TempDir Path root;
  private DealtCluster old;
  private DealtCluster next;
  private SharedKeyFolder client;
  private SharedKeyFolder from;

  @BeforeEach
  void reshare() throws IOException {
    old = new DealtCluster(root, 2, 3);
    next = old.reshared(root.resolve("next"), 2, 3);
    client = new SharedKeyFolder(old.client());
    from = new SharedKeyFolder(root.resolve("next/s0"));
  }

  @Test
  void aStoppedUpdateIsFinishedAndAFinishedOneCanBeRepeated() throws IOException {
    DealtCluster wider = old.reshared(root.resolve("wider"), 3, 4);
    from = new SharedKeyFolder(wider.client());
    Files.copy(from.clusterFile(), client.clusterFile(), REPLACE_EXISTING);
    String typed = wider.fingerprint().toUpperCase(Locale.ROOT).replaceAll("....", "$0 ");

    for (int run = 0; run < 2; run++) {
      assertThat(ClientUpdate.run(client, from, typed, warnings::add))
          .isEqualTo(PublicKeyCodec.epoch(wider.dealer().key()));
      assertThat(ClientFiles.read(client)).isEqualTo(ClientFiles.read(from));
    }
    assertThat(warnings).isEmpty();
  }

  @Test
  void aClientThatTheNewClusterLacksIsWarned() {
    from.changeClients(List.of("client"), List.of());

    ClientUpdate.run(client, from, next.fingerprint(), warnings::add);

    assertThat(warnings).singleElement().asString().contains("does not list client");
  }

  @Test
  void anotherFingerprintIsRefused() {
    assertRefused(old.fingerprint(), "not the plan's fingerprint");
    from = new SharedKeyFolder(root.resolve("s0"));
    assertRefused(next.fingerprint(), "in doubt");
  }

  @Test
  void noEpochThatTheClientHasLeftIsTakenAgain() throws IOException {
    DealtCluster third = next.reshared(root.resolve("third"), 2, 3);
    ClientUpdate.run(client, from, next.fingerprint(), warnings::add);
    ClientUpdate.run(
        client, new SharedKeyFolder(third.client()), third.fingerprint(), warnings::add);

    assertRefused(next.fingerprint(), "this client has left");
    Files.writeString(
        from.sharedPublicFile(), PublicKeyCodec.pem(old.dealer().reshared(2, 3).key()));
    assertRefused(next.fingerprint(), "this client has left");
    from = new SharedKeyFolder(root.resolve("s0"));
    assertRefused(old.fingerprint(), "this client has left");
  }

  @Test
  void twoRunsOfOnePlanAreTakenInAnyOrder() throws IOException {
    String later = PublicKeyCodec.pem(next.dealer().key());
    String earlier = PublicKeyCodec.pem(old.dealer().reshared(2, 3).key());

    for (String run : List.of(later, earlier, later)) {
      Files.writeString(from.sharedPublicFile(), run);
      ClientUpdate.run(client, from, next.fingerprint(), warnings::add);
      assertThat(client.sharedPublicFile()).hasContent(run);
    }
  }

  @Test
  void theFrozenRecordIsKeptAndADamagedOneIsNamed() throws IOException {
    Path file = client.path().resolve("left-epochs.conf");
    Files.writeString(file, "epoch 12\n");
    assertRefused(next.fingerprint(), "left-epochs.conf");

    Files.write(file, Vectors.resource("/samples/left-epochs-v1/left-epochs.conf"));
    String frozen = Files.readString(file);
    ClientUpdate.run(client, from, next.fingerprint(), warnings::add);

    assertThat(file)
        .content()
        .isEqualTo(
            frozen + "epoch %s\ncluster %s\n",
            PublicKeyCodec.epoch(old.dealer().key()).hex(),
            old.fingerprint());
  }

  @Test
  void anotherKeyIsRefused() throws IOException {
    Files.writeString(from.sharedPublicFile(), PublicKeyCodec.pem(Dealer.deal(512, 2, 3).key()));
    assertRefused(next.fingerprint(), "another public key");
  }

  @Test
  void theOldPublicFileIsRefused() throws IOException {
    Files.copy(client.sharedPublicFile(), from.sharedPublicFile(), REPLACE_EXISTING);
    assertRefused(next.fingerprint(), "still the old one");
  }

  @Test
  void aPublicFileOfAnotherQuorumIsRefused() throws IOException {
    Files.writeString(
        from.sharedPublicFile(), PublicKeyCodec.pem(old.dealer().reshared(3, 3).key()));
    assertRefused(next.fingerprint(), "do not fit each other");
  }

  @Test
  void aServersFolderIsLeftAlone() {
    client = new SharedKeyFolder(root.resolve("s1"));
    assertRefused(next.fingerprint(), "the folder of a server");
  }

  private void assertRefused(String fingerprint, String cause) {
    ClientFiles before = ClientFiles.read(client);
    assertThatThrownBy(() -> ClientUpdate.run(client, from, fingerprint, warnings::add))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(cause);
    assertThat(ClientFiles.read(client)).isEqualTo(before);
  }
}
