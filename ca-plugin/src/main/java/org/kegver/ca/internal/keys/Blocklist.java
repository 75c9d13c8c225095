package org.kegver.ca.internal.keys;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigInteger;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.bouncycastle.math.ec.ECFieldElement;
import org.bouncycastle.util.BigIntegers;
import org.kegver.InputException;
import org.kegver.ca.sibling.keys.Finding;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.pkix.SubjectKey;

/** Hashes of keys that must never be certified, in the forms that operators already have. */
public final class Blocklist {
  private static final int DEBIAN_BYTES = 10;
  private static final int SHA256_BYTES = 32;
  private static final BigInteger USUAL_EXPONENT = BigInteger.valueOf(65537);

  private final PackedHashes debian = new PackedHashes(DEBIAN_BYTES);
  private final PackedHashes sha256 = new PackedHashes(SHA256_BYTES);
  private long bytes;

  private Blocklist() {}

  /** Reads blocklist files and folders. They may use at most half of the CA's heap. */
  public static Blocklist read(List<Path> lists) {
    try {
      return read(lists, Runtime.getRuntime().maxMemory() / 2);
    } catch (OutOfMemoryError othersHoldTheHeap) {
      // The partial list is garbage at this point, so the process can go on.
      throw doesNotFit("the blocklists do not fit in what is free");
    }
  }

  static Blocklist read(List<Path> lists, long room) {
    Blocklist blocklist = new Blocklist();
    for (Path list : lists) {
      BlocklistFile.read(
          list,
          hash -> {
            blocklist.bytes += hash.length;
            if (blocklist.bytes > room) {
              throw doesNotFit("with " + list + ", the blocklists take more than half");
            }
            blocklist.setFor(hash).add(hash);
          });
    }
    blocklist.debian.sort();
    blocklist.sha256.sort();
    return blocklist;
  }

  private static InputException doesNotFit(String clause) {
    return new InputException(
        "%s of Java's heap of %s MiB; make the heap larger than the lists' files, with -Xmx in JAVA_OPTS"
            .formatted(clause, Runtime.getRuntime().maxMemory() >> 20));
  }

  /**
   * For a record of the policy: SHA-256 of the entries in hexadecimal, sorted, with a line feed
   * between each two. Ledgers hold this value, so it must not change.
   */
  public Bytes digest() {
    MessageDigest digest = algorithm("SHA-256");
    AtomicBoolean begun = new AtomicBoolean();
    PackedHashes.inOrder(
        List.of(debian, sha256),
        hash -> {
          String line = (begun.getAndSet(true) ? "\n" : "") + HexFormat.of().formatHex(hash);
          digest.update(line.getBytes(US_ASCII));
        });
    return Bytes.of(digest.digest());
  }

  public int size() {
    return debian.size() + sha256.size();
  }

  public Optional<Finding> find(SubjectKey key) {
    return hashesOf(key).stream().map(Bytes::toArray).anyMatch(hash -> setFor(hash).contains(hash))
        ? Optional.of(
            Finding.serious(
                Finding.BLOCKLIST,
                "6.1.1.3(4) and (5)",
                "the key is on the CA's list of leaked or weak keys"))
        : Optional.empty();
  }

  private PackedHashes setFor(byte[] hash) {
    return hash.length == DEBIAN_BYTES ? debian : sha256;
  }

  /**
   * Boulder and crt.sh hash the whole key, and EJBCA the modulus with its sign byte. dwk_blocklists
   * hashes the modulus or the X coordinate, which its reader dwklint writes with no leading zero.
   */
  private static List<Bytes> hashesOf(SubjectKey key) {
    List<Bytes> forms = new ArrayList<>(List.of(key.hash()));
    if (key instanceof SubjectKey.Rsa rsa) {
      // A leaked modulus is unsafe with any exponent, so look it up with the usual one too.
      forms.add(new SubjectKey.Rsa(rsa.modulus(), USUAL_EXPONENT, true).hash());
      forms.add(Bytes.of(rsa.modulus().toByteArray()).sha256());
      forms.add(unsigned(rsa.modulus()).sha256());
      forms.add(debian(rsa.modulus()));
    } else if (key instanceof SubjectKey.Ec ec) {
      ECFieldElement x = ec.key().getQ().normalize().getAffineXCoord();
      forms.add(unsigned(x.toBigInteger()).sha256());
      // A list made from encoded points keeps the leading zeros.
      forms.add(Bytes.of(x.getEncoded()).sha256());
    }
    return forms;
  }

  private static Bytes unsigned(BigInteger number) {
    return Bytes.of(BigIntegers.asUnsignedByteArray(number));
  }

  /** The last half of the SHA-1 of the line that {@code openssl rsa -modulus} prints. */
  private static Bytes debian(BigInteger modulus) {
    String digits = Bytes.of(modulus.toByteArray()).hex().replaceFirst("^0+", "");
    byte[] line = Bytes.utf8("Modulus=" + digits.toUpperCase(Locale.ROOT) + "\n").toArray();
    return Bytes.of(algorithm("SHA-1").digest(line)).slice(DEBIAN_BYTES, 2 * DEBIAN_BYTES);
  }

  private static MessageDigest algorithm(String name) {
    try {
      return MessageDigest.getInstance(name);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java platform has " + name, e);
    }
  }
}
