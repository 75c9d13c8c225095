package org.kegver.ca.internal.keys;

import static java.math.BigInteger.TWO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.Expect.assertRefused;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x9.ECNamedCurveTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.Edits;
import org.kegver.Seeded;
import org.kegver.TestCa;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.format.Oids;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.pkix.SubjectKey;

/** The hashes are those of the key of samples/v1/request.csr, and were not computed by KEGVER. */
class BlocklistTest {
  /** From {@code openssl pkey -pubin -outform DER | sha256sum}. */
  private static final String KEY =
      "ca51303e19a2eed9458018d0135406f661ae3c7aed53da301920951e21f383a6";

  /** From {@code openssl rsa -pubin -noout -modulus | sha1sum}. */
  private static final String DEBIAN = "e70128aca89c2f8c7e820211cf13c1e2451d2c01";

  /** SHA-256 of the modulus with a zero byte in front. */
  private static final String EJBCA =
      "579ce68b730a96fd4d5761c9a0d36b1939e1f75cfedc17ac2a2993a0a3fb91f7";

  /** SHA-256 of the modulus alone, as in dwk_blocklists. */
  private static final String DWK =
      "b47398aed95df5ca8b41405a182be5a93a8f9dc8aaf8adaef460731c39285685";

  /** A P-521 key from OpenSSL whose X begins with a zero byte, as half of them do. */
  private static final String P521 =
      "MIGbMBAGByqGSM49AgEGBSuBBAAjA4GGAAQARj2WQq7ZmVy2xthB7xOChDgFc1utRbqOo+Zl"
          + "dK39C10J8NP9Cv8hEN29IIdCupriZPvYpz9jUUMKCBfwwenRD58BkZHRXvmMeM9ye2tcGEIR"
          + "fGDOtlX7ZsJch2DzybmE/5BBzhAh2ghdhNcveIHOXPes3rUw/RFOi+1w+0Ec8NZbi64=";

  private static final String OTHER = "0123456789".repeat(2);

  @TempDir Path folder;

  static Stream<String> forms() {
    return Stream.of(
        KEY,
        DEBIAN,
        DEBIAN.substring(20),
        EJBCA,
        DWK,
        EJBCA + ",RSA2048,leaked",
        "\ufeff# Leaked\r\n\r\n " + KEY.toUpperCase(Locale.ROOT) + "\u00a0\r\n,,\r\n",
        KEY.replaceAll("(..)(?!$)", "$1:"),
        KEY + "  -",
        KEY + "# reported",
        "\"" + KEY + "\";\"reported\"",
        "SHA2-256(stdin)= " + KEY,
        "(stdin)= " + KEY,
        "SHA256 (key.der) = " + KEY,
        OTHER + ", " + KEY,
        OTHER + "\r" + KEY);
  }

  @ParameterizedTest
  @MethodSource("forms")
  void eachFormBlocksItsModulusHoweverItIsDressed(String text) throws Exception {
    Blocklist list = read(text);
    SubjectKey.Rsa key = sampleKey();
    Bytes pss =
        Edits.replace(key.canonical(), "0", DerWriter.sequence(DerWriter.oid(Oids.RSA_PSS)));

    assertThat(list.find(key)).isPresent();
    assertThat(list.find(SubjectKey.decode(Der.lenient(pss)))).isPresent();
    assertThat(list.find(SubjectKey.decode(Der.lenient(Edits.remove(key.canonical(), "0.1")))))
        .isPresent();
    assertThat(list.find(new SubjectKey.Rsa(key.modulus(), BigInteger.valueOf(3), true)))
        .isPresent();
    assertThat(list.find(new SubjectKey.Rsa(key.modulus().add(TWO), key.exponent(), true)))
        .isEmpty();
  }

  @Test
  void aPointIsBlockedAlsoCompressedOrOnAnExplicitCurve() throws Exception {
    Bytes der = Bytes.of(Seeded.keyPair("EC", 256, "leaked").getPublic().getEncoded());
    Blocklist list = read(der.sha256().hex());
    SubjectKey.Ec key = (SubjectKey.Ec) SubjectKey.decode(Der.lenient(der));
    Bytes point = DerWriter.bitString(Bytes.of(key.key().getQ().getEncoded(true)));
    Bytes curve = Bytes.of(ECNamedCurveTable.getByName("P-256").getEncoded());

    for (Bytes form :
        List.of(der, Edits.replace(der, "1", point), Edits.replace(der, "0.1", curve))) {
      assertThat(list.find(SubjectKey.decode(Der.lenient(form)))).isPresent();
    }
  }

  @Test
  void commentsBlockNothing() throws Exception {
    assertThat(read("# " + KEY + "\n" + OTHER + " # not " + KEY).find(sampleKey())).isEmpty();
    assertThat(read("").find(sampleKey())).isEmpty();
  }

  static Stream<String> damagedLines() {
    return Stream.of(
        KEY.substring(1), KEY + "0", "x" + KEY.substring(1), "hash,note", (KEY + " ").repeat(99));
  }

  @ParameterizedTest
  @MethodSource("damagedLines")
  void aLineThatIsNoHashIsNamed(String line) {
    assertRefused(() -> read(OTHER + "\n\n" + line), "list.txt, line 3: ");
  }

  /** SHA-256 of X without its zero byte, and with it. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "d64c468205401f2eb7946e6759966507dad08121c6238c22be97112048b9fab0",
        "65cf7411fae2c05fba70b56e387b0dee4cec50434418845759069a4c45f5e25a"
      })
  void aPointIsBlockedByItsXCoordinate(String hash) throws Exception {
    Blocklist list = read(hash);
    Bytes der = Bytes.of(Base64.getDecoder().decode(P521));

    assertThat(list.find(SubjectKey.decode(Der.lenient(der)))).isPresent();
    assertThat(list.find(SubjectKey.of(Seeded.keyPair("EC", 521, "good").getPublic()))).isEmpty();
  }

  @Test
  void aLongListKeepsEveryEntryAndTheDigestThatLedgersHold() throws Exception {
    List<SubjectKey> keys =
        IntStream.range(0, 20_000)
            .<SubjectKey>mapToObj(i -> new SubjectKey.Other("2.999", Bytes.utf8("key " + i)))
            .toList();
    List<String> lines = new ArrayList<>();
    for (SubjectKey key : keys.subList(0, 10_000)) {
      lines.addAll(List.of(key.hash().hex(), key.hash().hex().substring(0, 20), KEY));
    }

    Blocklist list = read(String.join("\n", lines));

    assertThat(list.size()).isEqualTo(20_001);
    assertThat(keys.stream().filter(key -> list.find(key).isPresent()).toList())
        .isEqualTo(keys.subList(0, 10_000));
    assertThat(list.digest())
        .isEqualTo(Bytes.utf8(String.join("\n", new TreeSet<>(lines))).sha256());
    assertThat(read("").digest()).isEqualTo(Bytes.EMPTY.sha256());
  }

  @Test
  void listsThatDoNotFitAreRefusedWithTheRemedy() throws Exception {
    List<Path> lists = List.of(Files.writeString(folder.resolve("big.txt"), KEY + "\n" + DWK));

    assertThat(Blocklist.read(lists, 64).size()).isEqualTo(2);
    assertRefused(() -> Blocklist.read(lists, 63), "big.txt, the blocklists take more than half");
    assertRefused(() -> Blocklist.read(lists, 63), "-Xmx");
  }

  private Blocklist read(String text) throws IOException {
    return Blocklist.read(List.of(Files.writeString(folder.resolve("list.txt"), text)));
  }

  private static SubjectKey.Rsa sampleKey() throws FormatException {
    return (SubjectKey.Rsa) Request.read(TestCa.sample("request.csr")).key();
  }
}
