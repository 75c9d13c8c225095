package org.kegver.protocols.internal.sharedkey.ot;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.kegver.protocols.internal.sharedkey.run.Keystream;
import org.kegver.protocols.internal.sharedkey.run.Runs;
import org.kegver.sibling.base.Bytes;

/** Each piece of the extension against its definition. */
class PiecesTest {
  private final Random random = new Random(1);

  @Test
  void transposingSwapsRowsAndColumns() {
    long[] columns = random.longs(Tiles.WORDS).toArray();
    long[] rows = columns.clone();
    Tiles.transpose(rows);
    for (int row = 0; row < 128; row++) {
      BigInteger whole = element(Tiles.low(rows, row), Tiles.high(rows, row));
      for (int column = 0; column < 128; column++) {
        assertThat(whole.testBit(column))
            .isEqualTo(element(columns[column], columns[128 + column]).testBit(row));
      }
    }
  }

  @Test
  void columnsContinueTheirStreamsAcrossStripsAndBatches() {
    List<Keystream> streams = IntStream.range(0, 128).mapToObj(j -> new Keystream(key(j))).toList();
    Tiles.from(streams, 3);
    long[][] tiles = Tiles.from(streams, 70);
    long[] stream = words(key(77), 2 * 73);
    for (int i = 0; i < 70; i++) {
      assertThat(new long[] {tiles[i][77], tiles[i][128 + 77]})
          .containsExactly(stream[2 * i + 6], stream[2 * i + 7]);
    }
  }

  @Test
  void theColumnHashIsAnInnerProductInTheField() {
    long[][] blocks =
        Stream.generate(() -> random.longs(6).toArray()).limit(601).toArray(long[][]::new);
    long[] chi = words(key(0), 1200);
    long[] hash = ColumnCheck.hash(blocks, key(0));
    for (int column = 0; column < 3; column++) {
      BigInteger sum = element(blocks[600][column], blocks[600][3 + column]);
      for (int i = 0; i < 600; i++) {
        sum =
            sum.xor(
                times(
                    element(chi[2 * i], chi[2 * i + 1]),
                    element(blocks[i][column], blocks[i][3 + column])));
      }
      assertThat(element(hash[column], hash[3 + column])).isEqualTo(sum);
    }
  }

  @Test
  void aPadIsTheTweakedHashOfItsRowScaledToItsModulus() throws Exception {
    long[] tile = random.longs(Tiles.WORDS).toArray();
    long[] offset = {5, -9};
    int[] moduli = random.ints(128, 3, 1 << 16).toArray();
    int[] pads =
        Runs.results(
                2,
                run ->
                    new Pads(new RowHash(run), new long[][] {tile}, offset, 1000, 128)
                        .below(moduli))
            .get(0);
    byte[] key = Runs.results(2, run -> run.hash("ot-key").hash(16).toArray()).get(0);
    Cipher aes = Cipher.getInstance("AES/ECB/NoPadding");
    aes.init(Cipher.DECRYPT_MODE, new SecretKeySpec(key, "AES"));
    for (int row = 0; row < 128; row++) {
      long[] once = permute(aes, Tiles.low(tile, row) ^ 5, Tiles.high(tile, row) ^ -9);
      BigInteger pad = ZERO;
      for (int block = 1; block >= 0; block--) {
        long[] twice = permute(aes, once[0] ^ (1000 + row), once[1] ^ block);
        pad = pad.shiftLeft(128).or(element(twice[0] ^ once[0], twice[1] ^ once[1]));
      }
      BigInteger scaled = pad.mod(ONE.shiftLeft(160)).multiply(BigInteger.valueOf(moduli[row]));
      assertThat(pads[row]).isEqualTo(scaled.shiftRight(160).intValueExact());
    }
  }

  private static long[] permute(Cipher aes, long low, long high) throws Exception {
    return Tiles.toWords(Bytes.of(aes.doFinal(Tiles.toBytes(new long[] {low, high}).toArray())));
  }

  private static BigInteger times(BigInteger a, BigInteger b) {
    BigInteger product = ZERO;
    for (int bit = 127; bit >= 0; bit--) {
      product = product.shiftLeft(1).xor(a.testBit(bit) ? b : ZERO);
      if (product.testBit(128)) {
        product = product.flipBit(128).flipBit(7).flipBit(2).flipBit(1).flipBit(0);
      }
    }
    return product;
  }

  private static BigInteger element(long low, long high) {
    return new BigInteger(1, ByteBuffer.allocate(16).putLong(high).putLong(low).array());
  }

  private static long[] words(Bytes key, int count) {
    byte[] bytes = new byte[8 * count];
    new Keystream(key).fill(bytes);
    return Tiles.toWords(Bytes.of(bytes));
  }

  private static Bytes key(int index) {
    return Bytes.utf8("key " + index).sha256();
  }
}
