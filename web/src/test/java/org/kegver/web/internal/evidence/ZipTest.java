package org.kegver.web.internal.evidence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.kegver.evidence.internal.format.Zip;
import org.kegver.sibling.base.FormatException;

/** Zip files that are made to exhaust or to mislead their reader. */
class ZipTest {
  @Test
  void aBomb() {
    byte[] bomb = zip(Map.of("a", "0".repeat(7 << 20), "b", "0".repeat(7 << 20)));
    assertThat(bomb.length).isLessThan(20_000);
    assertRefused(bomb, "more than 12 MiB");
  }

  @Test
  void tooManyFiles() {
    assertRefused(
        zip(IntStream.range(0, 17).boxed().collect(Collectors.toMap(i -> "f" + i, i -> ""))),
        "more than 16 files");
  }

  @Test
  void hostileNames() {
    for (String name :
        List.of("../a", "/a", "a/b", "a\\b", "C:a", "..", "a\u001b[2J", "a\n", "a".repeat(300))) {
      assertRefused(zip(Map.of(name, "")), "odd name");
    }
  }

  @Test
  void aNameTwice() {
    assertRefused(
        bytes(
            text(zip(Map.of("first.txt", "a", "other.txt", "b")))
                .replace("other.txt", "first.txt")),
        "first.txt twice");
  }

  @Test
  void aDirectoryThatNamesAnotherFile() {
    assertRefused(
        bytes(text(zip(Map.of("first.txt", "a"))).replaceFirst("first.txt", "other.txt")),
        "its directory");
  }

  /** A program that starts from the end would show the second file. */
  @Test
  void aSecondZipBehindTheFirst() {
    assertRefused(
        bytes(text(zip(Map.of("a", "true"))) + text(zip(Map.of("a", "fake")))), "its directory");
  }

  @Test
  void noCutOrFlippedByteChangesWhatIsRead() {
    Map<String, String> files = Map.of("a.txt", "one", "b.txt", "two");
    byte[] whole = zip(files);
    for (int at = 0; at < whole.length; at++) {
      assertRefused(Arrays.copyOf(whole, at), "");
      byte[] flipped = whole.clone();
      flipped[at] ^= (byte) 0x81;
      try {
        assertThat(Zip.read(flipped)).isEqualTo(files);
      } catch (FormatException refused) {
        assertThat(refused).hasMessageNotContaining("null");
      }
    }
  }

  private static void assertRefused(byte[] zip, String cause) {
    assertThatThrownBy(() -> Zip.read(zip))
        .isInstanceOf(FormatException.class)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("\u001b");
  }

  private static byte[] zip(Map<String, String> files) {
    return Zip.write(files, Instant.parse("2026-12-25T12:00:00Z"));
  }

  private static String text(byte[] bytes) {
    return new String(bytes, StandardCharsets.ISO_8859_1);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(StandardCharsets.ISO_8859_1);
  }
}
