package org.kegver.protocols.internal.sharedkey.reshare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.protocols.internal.sharedkey.run.Liar;
import org.kegver.protocols.internal.sharedkey.share.Samples;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;

/** The frozen files of version 1, and forgeries of them. */
class ResharingSampleTest {
  @TempDir Path root;
  private Fleet fleet;
  private ResharingRecord complete;

  @BeforeEach
  void copy() throws Exception {
    Path sample = Path.of(getClass().getResource("/samples/reshare-v1").toURI());
    fleet = new Fleet(sample).copyTo(root.resolve("copy"));
    complete = fleet.store("dave").finished().orElseThrow();
  }

  @Test
  void theFolderInDoubtSwitchesOnTheOthersSignatures() throws Exception {
    byte[] file = Files.readAllBytes(fleet.root.resolve("plan.pem"));
    ResharingPlan plan = ResharingCodec.readPlan(file);
    assertThat(plan).isEqualTo(complete.plan());
    assertThat(ResharingCodec.pem(plan).getBytes(StandardCharsets.US_ASCII)).isEqualTo(file);
    assertThat(FileKind.ofContent(ResharingCodec.encode(plan))).isEqualTo(FileKind.RESHARING_PLAN);

    EpochStore alice = fleet.store("alice");
    assertThat(alice.pending().get(0).record().missing()).containsExactly("bob", "dave");
    assertThat(Fleet.canSign(List.of(fleet.share("alice"), fleet.share("dave")))).isFalse();
    alice.merge(complete.statement().sha256(), complete.signatures());

    assertThat(fleet.store("alice").pending()).isEmpty();
    assertThat(Fleet.canSign(List.of(fleet.share("alice"), fleet.share("dave")))).isTrue();
    assertThat(fleet.folder("alice").publicFile()).hasBinaryContent(Samples.file("public.pem"));
  }

  @Test
  void aRecordWithAFalseSignatureOrAnotherClustersKeyIsRefused() {
    List<Bytes> swapped = new ArrayList<>(complete.signatures());
    Collections.swap(swapped, 0, 1);
    assertRefused(
        new ResharingRecord(complete.plan(), complete.key(), swapped),
        "a signature does not verify");
    assertRefused(
        ResharingRecord.unsigned(complete.plan(), complete.plan().key()), "does not fit its plan");
  }

  @Test
  void aDamagedPlanIsRefusedOrHasAnotherFingerprint() {
    Bytes der = ResharingCodec.encode(complete.plan());
    for (int at = 0; at < der.length(); at += 37) {
      Bytes damaged = Liar.flip(at).apply(der);
      FormatException.orEmpty(() -> ResharingCodec.decodePlan(damaged))
          .ifPresent(
              plan -> assertThat(plan.fingerprint()).isNotEqualTo(complete.plan().fingerprint()));
    }
  }

  private static void assertRefused(ResharingRecord record, String why) {
    byte[] file = ResharingCodec.pem(record).getBytes(StandardCharsets.US_ASCII);
    assertThatThrownBy(() -> ResharingCodec.readRecord(file))
        .isInstanceOf(FormatException.class)
        .hasMessageContaining(why);
  }
}
