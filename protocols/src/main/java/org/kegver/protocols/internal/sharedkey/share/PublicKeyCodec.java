package org.kegver.protocols.internal.sharedkey.share;

import static org.kegver.sibling.base.FormatException.require;
import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.sequence;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.format.Fields;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.Tag;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.math.Arithmetic;
import org.kegver.sibling.pkix.SubjectKey;

/**
 * The type SharedPublicKey of docs/reference/shared-keys.md, around the public format of Table 1.
 */
public final class PublicKeyCodec {
  /** Keys this short are for tests; the servers' configuration refuses to make them. */
  private static final int MIN_BITS = 256;

  private static final int MAX_BITS = 4096;
  private static final int MAX_EXPONENT_BITS = 32;
  private static final int MAX_PIECES =
      new Quorum(Quorum.MAX_SERVERS, Quorum.MAX_SERVERS / 2 + 1).pieces();

  private PublicKeyCodec() {}

  public static Bytes encode(SharedPublicKey key) {
    return sequence(
        integer(1),
        integer(key.threshold()),
        sequence(key.servers().stream().map(DerWriter::utf8).toList()),
        table1(List.of(key.n(), key.e(), key.g()), key.witnesses()));
  }

  public static String pem(SharedPublicKey key) {
    return FileKind.SHARED_PUBLIC_KEY.pem(encode(key));
  }

  /** Names one sharing of the key. Each resharing begins a new epoch. */
  public static Bytes epoch(SharedPublicKey key) {
    return encode(key).sha256();
  }

  /** The key as any other RSA key is written: a SubjectPublicKeyInfo. */
  public static Bytes publicKeyInfo(SharedPublicKey key) {
    return new SubjectKey.Rsa(key.n(), key.e(), true).canonical();
  }

  public static SharedPublicKey read(byte[] file) {
    return FormatException.asInput(
        () -> decode(UserFile.read(file).one(FileKind.SHARED_PUBLIC_KEY)));
  }

  /** Reads the DER, and checks that the witnesses are those of a private exponent. */
  public static SharedPublicKey decode(Bytes der) throws FormatException {
    Fields wrapper = Der.strict(der).sequence().version1();
    int threshold =
        wrapper.next().integer("its threshold", Quorum.MIN_THRESHOLD, Quorum.MAX_SERVERS);
    List<String> servers = names(wrapper.next());
    require(threshold <= servers.size(), "its threshold is above its number of servers");
    Fields table = wrapper.last().sequence().version1();
    BigInteger n = table.next().integer();
    BigInteger e = table.next().integer();
    BigInteger g = table.next().integer();
    List<BigInteger> witnesses = counted(table, new Quorum(servers.size(), threshold).pieces());
    require(
        n.signum() > 0 && n.testBit(0) && n.bitLength() >= MIN_BITS && n.bitLength() <= MAX_BITS,
        "its modulus is not an odd number of " + MIN_BITS + " to " + MAX_BITS + " bits");
    require(
        e.compareTo(BigInteger.ONE) > 0 && e.testBit(0) && e.bitLength() <= MAX_EXPONENT_BITS,
        "its public exponent is not an odd number between 1 and 2^" + MAX_EXPONENT_BITS);
    Arithmetic arithmetic = Arithmetic.current();
    require(
        g.compareTo(BigInteger.ONE) > 0
            && g.compareTo(n.subtract(BigInteger.ONE)) < 0
            && arithmetic.allCoprime(List.of(g), n),
        "it is damaged: its generator is out of range, or not coprime to its modulus");
    BigInteger product = BigInteger.ONE;
    for (BigInteger witness : witnesses) {
      require(
          witness.signum() > 0 && witness.compareTo(n) < 0,
          "it is damaged: a witness is out of range");
      product = arithmetic.multiply(product, witness, n);
    }
    require(
        arithmetic.publicPower(product, e, n).equals(g),
        "it is damaged: its witnesses do not fit its key");
    return new SharedPublicKey(n, e, g, witnesses, threshold, servers);
  }

  /** Either format of Table 1: a version, some numbers, a count, and that many more. */
  static Bytes table1(List<BigInteger> head, List<BigInteger> counted) {
    List<BigInteger> all = new ArrayList<>(List.of(BigInteger.ONE));
    all.addAll(head);
    all.add(BigInteger.valueOf(counted.size()));
    all.addAll(counted);
    return DerWriter.integers(all);
  }

  /** Reads the count and the integers after it, which end both formats of Table 1. */
  static List<BigInteger> counted(Fields table, int expected) throws FormatException {
    require(
        table.next().integer("its count", 1, MAX_PIECES) == expected,
        "its count does not fit its threshold and servers");
    List<BigInteger> values = new ArrayList<>();
    for (int i = 0; i < expected; i++) {
      values.add(table.next().integer());
    }
    table.end();
    return values;
  }

  private static List<String> names(Der list) throws FormatException {
    List<Der> items = list.items(Tag.SEQUENCE);
    require(
        items.size() <= Quorum.MAX_SERVERS, "it has more than " + Quorum.MAX_SERVERS + " servers");
    List<String> names = new ArrayList<>();
    for (Der item : items) {
      String name = item.utf8();
      require(
          PartyCertificate.isName(name) && !names.contains(name),
          "a server's name is malformed or repeated");
      names.add(name);
    }
    return names;
  }
}
