package org.kegver.protocols.internal.experimental;

import static java.math.BigInteger.ONE;
import static org.kegver.sibling.base.FormatException.require;
import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.sequence;
import static org.kegver.sibling.format.DerWriter.utf8;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.Fields;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.StoredSecret;
import org.kegver.sibling.format.UserFile;

/**
 * The types UnbalancedPublicKey and UnbalancedKey of docs/internals/experimental-keys.md. They are
 * unlike any standard key on purpose: no other reader, ours or another program's, takes them for
 * RSA keys.
 */
public final class UnbalancedCodec {
  /** A key as it is stored: what anyone may read, and the prime, perhaps under a password. */
  public record Stored(UnbalancedPublicKey publicKey, StoredSecret secret) {
    public boolean encrypted() {
      return secret.encrypted();
    }

    /**
     * A password that is not needed is ignored.
     *
     * @throws InputException if the password is wrong or the key is damaged
     */
    public UnbalancedKey open(char @Nullable [] password) {
      return FormatException.asInput(() -> checked(secret.open(password)));
    }

    private UnbalancedKey checked(Bytes der) throws FormatException {
      BigInteger p = Der.strict(der).sequence().last().integer();
      require(
          p.signum() > 0
              && p.bitLength() == publicKey.sizes().prime()
              && publicKey.n().mod(p).signum() == 0
              && !p.mod(UnbalancedPublicKey.E).equals(ONE),
          "it is damaged: its prime does not fit its public key");
      return new UnbalancedKey(publicKey, p);
    }
  }

  private UnbalancedCodec() {}

  public static Bytes encode(UnbalancedPublicKey key) {
    return sequence(integer(1), utf8(scheme(key.sizes())), integer(key.n()));
  }

  static Bytes encode(UnbalancedKey key, char @Nullable [] password, SecureRandom random) {
    Bytes secret = sequence(integer(key.p()));
    return sequence(
        integer(1), encode(key.publicKey()), StoredSecret.encode(secret, password, random));
  }

  public static UnbalancedPublicKey readPublic(byte[] file) {
    return FormatException.asInput(
        () -> decodePublic(UserFile.read(file).one(FileKind.UNBALANCED_PUBLIC_KEY)));
  }

  public static Stored read(byte[] file) {
    return FormatException.asInput(() -> decode(UserFile.read(file).one(FileKind.UNBALANCED_KEY)));
  }

  public static UnbalancedPublicKey decodePublic(Bytes der) throws FormatException {
    Fields fields = Der.strict(der).sequence().version1();
    List<String> schemes = UnbalancedSizes.OFFERED.stream().map(UnbalancedCodec::scheme).toList();
    int which = schemes.indexOf(fields.next().utf8());
    require(which >= 0, "its scheme is not " + String.join(" or ", schemes));
    UnbalancedSizes sizes = UnbalancedSizes.OFFERED.get(which);
    BigInteger n = fields.last().integer();
    require(
        n.signum() > 0 && n.testBit(0) && n.bitLength() == sizes.modulus(),
        "its modulus is not an odd number of " + sizes.modulus() + " bits");
    return new UnbalancedPublicKey(n, sizes);
  }

  public static Stored decode(Bytes der) throws FormatException {
    Fields fields = Der.strict(der).sequence().version1();
    UnbalancedPublicKey key = decodePublic(fields.next().encoded());
    return new Stored(key, StoredSecret.decode(fields.last()));
  }

  /** The scheme name fixes sizes, exponent and padding, so no file can ask for weaker ones. */
  private static String scheme(UnbalancedSizes sizes) {
    return "unbalanced-rsa-" + sizes.prime() + "-" + sizes.cofactor() + "-oaep-sha256";
  }
}
