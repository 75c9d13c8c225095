package org.kegver.protocols.internal.sharedkey.share;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.InputException;
import org.kegver.Seeded;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.format.FileKind;

class CodecsTest {
  private static final List<String> NAMES = List.of("alice", "bob", "carol");
  private static final List<KeyShare> FROZEN = Samples.deal(2048, 2, NAMES);
  private static final KeyShare SMALL = Samples.deal(512, 2, NAMES).get(1);
  private static final SecureRandom RANDOM = Seeded.random("codecs");

  @Test
  void theFrozenSamplesAreReadAndWrittenAlike() throws Exception {
    KeyShare alice = FROZEN.get(0);
    assertThat(ShareCodec.read(Samples.file("share.pem")).open(null)).isEqualTo(alice);
    assertThat(PublicKeyCodec.read(Samples.file("shared-public.pem"))).isEqualTo(alice.key());
    assertThat(Samples.file("share.pem"))
        .asString()
        .isEqualToNormalizingNewlines(ShareCodec.pem(alice, null, RANDOM));
    assertThat(Samples.file("shared-public.pem"))
        .asString()
        .isEqualToNormalizingNewlines(PublicKeyCodec.pem(alice.key()));
  }

  @Test
  void aPasswordHidesOnlyThePieces() throws Exception {
    ShareCodec.Stored stored = ShareCodec.read(Samples.file("share-encrypted.pem"));
    assertThat(stored.key()).isEqualTo(FROZEN.get(1).key());
    assertThat(stored.secret().der().hex())
        .doesNotContain(Bytes.of(FROZEN.get(1).pieces().get(0).toByteArray()).hex());
    assertThat(stored.open("pässwörd".toCharArray())).isEqualTo(FROZEN.get(1));
    assertThatThrownBy(() -> stored.open("wrong".toCharArray()))
        .hasMessageContaining("the password is wrong");
    assertThatThrownBy(() -> stored.open(null)).hasMessageContaining("none was given");
  }

  @ParameterizedTest
  @CsvSource({"2, 2", "3, 3", "3, 5", "5, 9", "9, 9"})
  void everyShapeIsKnownFromItsDerAlone(int threshold, int servers) {
    KeyShare share =
        Samples.deal(512, threshold, IntStream.range(0, servers).mapToObj(i -> "s" + i).toList())
            .get(servers - 1);
    Bytes der = ShareCodec.encode(share, null, RANDOM);
    SharedPublicKey key = share.key();
    assertThat(FileKind.ofContent(der)).isEqualTo(FileKind.SHARE);
    assertThat(FileKind.ofContent(PublicKeyCodec.encode(key)))
        .isEqualTo(FileKind.SHARED_PUBLIC_KEY);
    assertThat(FileKind.ofContent(ShareCodec.read(der.toArray()).secret().der()))
        .isEqualTo(FileKind.BARE_SHARE);
    assertThat(
            FileKind.ofContent(
                PublicKeyCodec.table1(List.of(key.n(), key.e(), key.g()), key.witnesses())))
        .isEqualTo(FileKind.BARE_SHARED_PUBLIC_KEY);
    assertThat(ShareCodec.read(der.toArray()).open(null)).isEqualTo(share);
    assertThatThrownBy(() -> PublicKeyCodec.read(der.toArray()))
        .hasMessage("this is a server's key share, not the public part of a shared key");
  }

  @Test
  void noDamagedByteChangesANumberUnnoticed() {
    byte[] good = ShareCodec.encode(SMALL, null, RANDOM).toArray();
    int accepted = 0;
    for (int at = 0; at < good.length; at++) {
      byte[] damaged = good.clone();
      damaged[at] ^= 1;
      try {
        KeyShare share = ShareCodec.read(damaged).open(null);
        assertThat(share.key().servers()).isNotEqualTo(NAMES);
        accepted++;
      } catch (InputException noticed) {
        assertThat(noticed.getMessage()).doesNotContainPattern("[0-9a-f]{16}");
      }
    }
    assertThat(accepted).isLessThanOrEqualTo(String.join("", NAMES).length());
  }

  @Test
  void numbersAndNamesOutOfBoundsAreRefused() {
    SharedPublicKey key = SMALL.key();
    BigInteger huge = BigInteger.ONE.shiftLeft(100_000).setBit(0);
    List<BigInteger> shifted = key.witnesses().stream().map(key.n()::add).toList();
    Map.of(
            "modulus", new SharedPublicKey(huge, key.e(), key.g(), key.witnesses(), 2, NAMES),
            "exponent", new SharedPublicKey(key.n(), huge, key.g(), key.witnesses(), 2, NAMES),
            "generator",
                new SharedPublicKey(
                    key.n(),
                    key.e(),
                    BigInteger.ONE,
                    Collections.nCopies(3, BigInteger.ONE),
                    2,
                    NAMES),
            "witness is out", new SharedPublicKey(key.n(), key.e(), key.g(), shifted, 2, NAMES),
            "malformed",
                new SharedPublicKey(
                    key.n(), key.e(), key.g(), key.witnesses(), 2, List.of("a", "b", "\033c")),
            "repeated",
                new SharedPublicKey(
                    key.n(), key.e(), key.g(), key.witnesses(), 2, List.of("a", "b", "a")))
        .forEach(
            (word, bad) ->
                assertThatThrownBy(() -> PublicKeyCodec.decode(PublicKeyCodec.encode(bad)))
                    .hasMessageContaining(word));
    Bytes longPiece = ShareCodec.encode(new KeyShare(key, 1, List.of(huge, huge)), null, RANDOM);
    assertThatThrownBy(() -> ShareCodec.decode(longPiece).open(null))
        .hasMessageContaining("a piece is too long");
  }

  @Test
  void openSslReadsTheFieldsOfTable1(@TempDir Path folder) throws Exception {
    KeyShare share = FROZEN.get(0);
    SharedPublicKey key = share.key();
    List<BigInteger> expected = new ArrayList<>();
    IntStream.of(1, 1, 2, 1).mapToObj(BigInteger::valueOf).forEach(expected::add);
    expected.addAll(List.of(key.n(), key.e(), key.g(), BigInteger.valueOf(3)));
    expected.addAll(key.witnesses());
    expected.addAll(List.of(BigInteger.ZERO, BigInteger.ONE, key.n(), key.e(), BigInteger.TWO));
    expected.addAll(share.pieces());

    String listing = openssl(folder, Samples.file("share.pem"), "asn1parse");

    assertThat(
            Pattern.compile("INTEGER +:(\\S+)")
                .matcher(listing)
                .results()
                .map(found -> new BigInteger(found.group(1), 16)))
        .containsExactlyElementsOf(expected);
    assertThat(openssl(folder, Samples.file("share-encrypted.pem"), "asn1parse"))
        .contains(":carol", "PBES2");
    assertThat(openssl(folder, Samples.file("shared-public.pem"), "asn1parse")).contains(":alice");
    assertThat(
            openssl(
                folder,
                PublicKeyCodec.publicKeyInfo(key).toArray(),
                "rsa",
                "-pubin",
                "-inform",
                "DER",
                "-noout",
                "-modulus"))
        .containsIgnoringCase(key.n().toString(16));
  }

  private static String openssl(Path folder, byte[] file, String... words) throws Exception {
    Path input = Files.write(folder.resolve("input"), file);
    List<String> command = Stream.concat(Stream.of("openssl"), Stream.of(words)).toList();
    Process process;
    try {
      process =
          new ProcessBuilder(command)
              .redirectInput(input.toFile())
              .redirectErrorStream(true)
              .start();
    } catch (IOException absent) {
      return Assumptions.abort("openssl is not installed");
    }
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
