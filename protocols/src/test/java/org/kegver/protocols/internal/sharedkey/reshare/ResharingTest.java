package org.kegver.protocols.internal.sharedkey.reshare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.cluster.Clusters;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.reshare.Fleet.Conduct;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.sharedkey.share.PublicKeyCodec;
import org.kegver.protocols.internal.sharedkey.share.Samples;
import org.kegver.protocols.internal.sharedkey.share.ShareCodec;
import org.kegver.protocols.internal.sharedkey.threshold.ClientUpdate;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.sibling.io.OwnerOnly;

/** Honest runs in memory, and what they leave in the folders. */
@ExtendWith(TestSizes.class)
class ResharingTest {
  private static final List<String> TWO = List.of("alpha", "bravo");

  @TempDir Path root;

  @ParameterizedTest
  @CsvSource({
    "2, alpha bravo charlie, alpha bravo charlie, 2, alpha bravo charlie",
    "2, alpha bravo charlie, bravo charlie, 2, bravo charlie delta",
    "2, alpha bravo charlie, alpha charlie, 3, alpha bravo charlie delta echo",
    "3, alpha bravo charlie delta, alpha bravo delta, 2, bravo charlie",
    "2, alpha bravo, alpha bravo, 2, alpha bravo charlie",
    "2, alpha bravo, alpha bravo, 2, charlie delta"
  })
  void theExponentMovesToTheNewServers(int t, String from, String dealers, int newT, String to)
      throws IOException {
    Fleet fleet = Fleet.dealt(root, t, from.split(" "));
    List<KeyShare> before = Stream.of(from.split(" ")).map(fleet::share).toList();
    ResharingPlan plan = fleet.plan(List.of(dealers.split(" ")), newT, to.split(" "));
    fleet.reshare(plan);

    List<KeyShare> after = plan.to().names().stream().map(fleet::share).toList();
    assertThat(Fleet.exponent(after)).isEqualTo(Fleet.exponent(before));
    assertThat(after.get(0).key().g()).isEqualTo(plan.key().g());
    assertThat(Fleet.canSign(List.of(after.get(0), before.get(1)))).isFalse();
    for (String name : plan.to().names()) {
      assertThat(fleet.folder(name).cluster().clients())
          .map(PartyCertificate::name)
          .containsExactly("web");
      assertThat(OwnerOnly.hasPrivateMode(fleet.folder(name).shareFile())).isTrue();
      assertThat(OwnerOnly.hasPrivateMode(fleet.folder(name).tlsKeyFile())).isTrue();
    }
  }

  @Test
  void piecesStayBoundedOverManyEpochs() throws IOException {
    String[] names = {"alpha", "bravo", "charlie"};
    Fleet fleet = Fleet.dealt(root, 2, names);
    BigInteger d = Fleet.exponent(Stream.of(names).map(fleet::share).toList());
    for (int epoch = 0; epoch < 6; epoch++) {
      assertThat(fleet.run(fleet.plan(List.of(names), 2 + epoch % 2, names), Conduct.HONEST))
          .isEmpty();
      // Each of the other two pieces is a sum of three parts.
      int bound = Fleet.BITS / 2 + 128 + 2;
      for (KeyShare share : Stream.of(names).map(fleet::share).toList()) {
        List<Integer> held = share.key().quorum().piecesOf(share.server());
        for (int i = 0; i < held.size(); i++) {
          BigInteger piece = share.pieces().get(i);
          assertThat(held.get(i) == 0 ? d.subtract(piece).shiftRight(1) : piece)
              .isBetween(BigInteger.ONE.shiftLeft(bound - 40), BigInteger.ONE.shiftLeft(bound));
        }
      }
    }
  }

  @Test
  void theFrozenSampleIsResharedAndItsEncryptedShareKeepsItsPassword() throws IOException {
    Fleet fleet = new Fleet(root);
    Files.createDirectories(root.resolve("alice"));
    for (String file :
        List.of(
            "alice.crt",
            "tls-key.pem",
            "cluster.conf",
            "share.pem",
            "shared-public.pem",
            "public.pem")) {
      Files.write(root.resolve("alice/" + file), Samples.file(file));
    }
    fleet.folder("bob").create(Clusters.server("bob"));
    Files.write(fleet.folder("bob").clusterFile(), Samples.file("cluster.conf"));
    Files.write(fleet.folder("bob").shareFile(), Samples.file("share-encrypted.pem"));
    ResharingPlan plan = fleet.plan(List.of("alice", "bob"), 2, "alice", "bob", "dave");

    assertThatThrownBy(
            () ->
                new Approval(fleet.store("bob"), plan)
                    .participant("wrong"::toCharArray, Optional::empty))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("password");
    fleet.password = "pässwörd".toCharArray();
    assertThat(fleet.run(plan, Conduct.HONEST)).isEmpty();

    assertThat(Fleet.canSign(List.of(fleet.share("bob"), fleet.share("dave")))).isTrue();
    assertThat(ShareCodec.read(Files.readAllBytes(fleet.folder("bob").shareFile())).encrypted())
        .isTrue();
    assertThat(fleet.folder("dave").publicFile()).hasBinaryContent(Samples.file("public.pem"));
  }

  @Test
  void eachServerKeepsItsOwnClientsAndAddressesButNoOldServerKey() throws IOException {
    Fleet fleet = Fleet.dealt(root, 2, "alpha", "bravo", "charlie");
    SharedKeyFolder bravo = fleet.folder("bravo");
    List<PartyCertificate> old = bravo.cluster().servers();
    bravo.changeClients(
        List.of("web"), List.of(Clusters.client("mail").certificate(), old.get(0), old.get(2)));
    String alphaAt = bravo.cluster().address(0).toString();
    Files.writeString(
        bravo.clusterFile(),
        Files.readString(bravo.clusterFile()).replace(alphaAt + "\n", "localhost:1\n"));
    ResharingPlan plan = fleet.plan(TWO, 2, "alpha", "bravo", "delta");
    fleet.reshare(plan);

    assertThat(bravo.cluster().clients())
        .map(PartyCertificate::name)
        .containsExactly("alpha", "mail");
    assertThat(bravo.cluster().clients()).doesNotContainAnyElementsOf(old);
    assertThat(bravo.cluster().address(0)).hasToString("localhost:1");
  }

  @Test
  void noLinkKeepsTheOldShareOrTlsKey() throws IOException {
    Fleet fleet = Fleet.dealt(root, 2, "alpha", "bravo");
    Path linked = Files.createLink(root.resolve("linked"), fleet.folder("alpha").tlsKeyFile());
    Path target = Files.move(fleet.folder("alpha").shareFile(), root.resolve("target"));
    Files.createSymbolicLink(fleet.folder("alpha").shareFile(), target);
    assertThat(linked.toFile().setReadOnly()).isTrue();
    fleet.reshare(fleet.plan(TWO, 2, "alpha", "bravo"));
    assertThat(Files.readAllBytes(linked)).containsOnly(0);
    assertThat(Files.readAllBytes(target)).containsOnly(0);
  }

  @Test
  void aLinkToAShareThatCannotBeErasedIsRefused() throws IOException {
    Fleet fleet = Fleet.dealt(root, 2, "alpha", "bravo");
    Path target = Files.move(fleet.folder("alpha").shareFile(), root.resolve("target"));
    Files.createSymbolicLink(fleet.folder("alpha").shareFile(), target);
    assumeTrue(target.toFile().setReadOnly() && !Files.isWritable(target), "root writes any file");
    assertRefused(fleet, "alpha", fleet.plan(TWO, 2, "alpha", "bravo"), "could not erase it");
  }

  @Test
  void noLinkInThePlaceOfATemporaryFileIsFollowed() throws IOException {
    Fleet fleet = Fleet.dealt(root, 2, "alpha", "bravo");
    Path other = Files.createDirectory(root.resolve("other"));
    Path notes = Files.writeString(other.resolve("notes.txt"), "mine");
    Files.createSymbolicLink(root.resolve("alpha/.resharing.tmp"), other);
    Files.createSymbolicLink(root.resolve("bravo/.kegver-1.tmp"), notes);
    fleet.reshare(fleet.plan(TWO, 2, "alpha", "bravo"));
    assertThat(notes).hasContent("mine");
  }

  @Test
  void rootChangesNothingInAnotherUsersFolder() throws IOException {
    assumeTrue(System.getProperty("user.name").equals("root"), "only root gives a file away");
    Fleet fleet = Fleet.dealt(root, 2, "alpha", "bravo");
    SharedKeyFolder alpha = fleet.folder("alpha");
    SharedKeyFolder web = fleet.folder("web");
    ResharingPlan plan = fleet.plan(TWO, 2, "alpha", "bravo");
    fleet.reshare(plan);
    Files.setAttribute(alpha.tlsKeyFile(), "unix:uid", 65534);
    Files.setAttribute(web.tlsKeyFile(), "unix:uid", 65534);
    String[] before = alpha.path().toFile().list();

    for (ThrowingCallable change :
        List.<ThrowingCallable>of(
            () -> new Resharing(alpha),
            () ->
                new Planning(alpha).newKey(Optional.empty(), Clock.systemUTC(), new SecureRandom()),
            () -> ClientUpdate.run(web, alpha, plan.to().fingerprint().hex(), warning -> {}))) {
      assertThatThrownBy(change)
          .isInstanceOf(InputException.class)
          .hasMessageEndingWith("run this as " + Files.getOwner(web.tlsKeyFile()).getName());
    }
    assertThat(alpha.path().toFile().list()).containsExactlyInAnyOrder(before);
    assertThat(web.publicKey()).isEqualTo(plan.key());
  }

  @Test
  void theOperatorsOwnFilesBesideTheFreshKeyStay() throws IOException {
    Fleet fleet = Fleet.dealt(root, 2, "alpha", "bravo");
    ResharingPlan plan = fleet.plan(TWO, 2, "alpha", "bravo");
    Path next = fleet.folder("alpha").next().path();
    Files.writeString(next.resolve("notes.txt"), "mine");
    assertThat(fleet.run(plan, Conduct.HONEST)).isEmpty();
    assertThat(next.toFile().list()).containsExactly("notes.txt");
    assertThat(next.resolve("notes.txt")).hasContent("mine");
  }

  @Test
  void aPlanNeedsFreshKeysAndEnoughDealers() throws IOException {
    Fleet fleet = Fleet.dealt(root, 2, "alpha", "bravo", "charlie");
    ResharingPlan plan = fleet.plan(TWO, 2, "alpha", "bravo");
    assertThatThrownBy(() -> new ResharingPlan(plan.key(), plan.from(), plan.from(), TWO))
        .hasMessageContaining("alpha has an old TLS key");
    assertThatThrownBy(
            () -> new ResharingPlan(plan.key(), plan.from(), plan.to(), List.of("alpha", "alpha")))
        .hasMessageContaining("it takes 2 old servers");
    assertThatThrownBy(
            () -> new ResharingPlan(plan.key(), plan.from(), plan.to(), List.of("alpha", "zulu")))
        .hasMessageContaining("\"zulu\" is not one of the old servers");
    Map<PartyCertificate, Address> moved = new HashMap<>(plan.to().addresses());
    moved.put(plan.to().servers().get(0), plan.from().address(2));
    Cluster onCharlie = new Cluster(moved, List.of(), 2, Fleet.BITS);
    assertThatThrownBy(
            () -> new ResharingPlan(plan.key(), plan.from(), onCharlie, plan.from().names()))
        .hasMessageContaining("charlie leaves as a dealer");
    assertThatThrownBy(
            () ->
                new Planning(fleet.folder("alpha"))
                    .newKey(Optional.empty(), Clock.systemUTC(), new SecureRandom()))
        .hasMessageContaining("exists already");
  }

  @Test
  void aServerRefusesAPlanThatDoesNotFitItsFolder() throws IOException {
    Fleet fleet = Fleet.dealt(root, 2, "alpha", "bravo", "charlie");
    ResharingPlan plan = fleet.plan(TWO, 2, "alpha", "bravo", "delta");
    assertRefused(fleet, "charlie", plan, "charlie takes no part");

    Files.delete(fleet.folder("bravo").shareFile());
    assertRefused(fleet, "bravo", plan, "has no share of the plan's old epoch");

    KeyShare other = Samples.deal(1024, 2, plan.key().servers()).get(1);
    Files.writeString(
        fleet.folder("bravo").shareFile(), ShareCodec.pem(other, null, new SecureRandom()));
    assertRefused(fleet, "bravo", plan, "share.pem: it is of another key");

    Files.writeString(fleet.folder("delta").keyFile(), "");
    assertRefused(fleet, "delta", plan, "each key needs a folder of its own");

    Files.writeString(fleet.folder("delta").sharedPublicFile(), PublicKeyCodec.pem(other.key()));
    assertRefused(fleet, "delta", plan, "shared-public.pem: it is of another key");

    Files.copy(fleet.folder("alpha").shareFile(), fleet.folder("delta").shareFile());
    assertRefused(fleet, "delta", plan, "the TLS key that delta uses now");

    Files.delete(fleet.folder("alpha").next().tlsKeyFile());
    assertRefused(fleet, "alpha", plan, "another certificate for alpha");
  }

  private static void assertRefused(Fleet fleet, String name, ResharingPlan plan, String why) {
    assertThatThrownBy(
            () -> new Approval(fleet.store(name), plan).participant(() -> null, Optional::empty))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(why);
  }
}
