package org.kegver.sibling.pkix;

import static org.kegver.sibling.base.FormatException.require;
import static org.kegver.sibling.format.DerWriter.bitString;
import static org.kegver.sibling.format.DerWriter.integers;
import static org.kegver.sibling.format.DerWriter.oid;
import static org.kegver.sibling.format.DerWriter.sequence;

import java.math.BigInteger;
import java.security.PublicKey;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x9.ECNamedCurveTable;
import org.bouncycastle.asn1.x9.X9ECParameters;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.format.Fields;
import org.kegver.sibling.format.Oids;
import org.kegver.sibling.format.Tag;

/** A public key, as the ASN.1 type SubjectPublicKeyInfo. */
public sealed interface SubjectKey {
  /**
   * The key in its canonical encoding. All encodings of one key give the same result, so a key
   * cannot evade a comparison or a list of hashes by being written differently.
   */
  Bytes canonical();

  /** The kind of key, for people. */
  String description();

  /** SHA-256 of {@link #canonical}. */
  default Bytes hash() {
    return canonical().sha256();
  }

  /**
   * An RSA key.
   *
   * @param plain whether it is labelled rsaEncryption, and not id-RSASSA-PSS
   */
  record Rsa(BigInteger modulus, BigInteger exponent, boolean plain) implements SubjectKey {
    @Override
    public Bytes canonical() {
      return sequence(
          sequence(oid(Oids.RSA), DerWriter.NULL), bitString(integers(List.of(modulus, exponent))));
    }

    @Override
    public String description() {
      return (plain ? "RSA" : "RSASSA-PSS") + " of " + modulus.bitLength() + " bits";
    }
  }

  /**
   * A point of a curve, other than infinity.
   *
   * @param curve the curve's identifier; empty if it is given by explicit parameters
   */
  record Ec(Optional<String> curve, Bytes algorithm, ECPublicKeyParameters key)
      implements SubjectKey {
    /** The point, uncompressed. */
    public Bytes point() {
      return Bytes.of(key.getQ().getEncoded(false));
    }

    @Override
    public Bytes canonical() {
      return sequence(algorithm, bitString(point()));
    }

    @Override
    public String description() {
      return curve
          .map(
              id ->
                  "EC on "
                      + Optional.ofNullable(ECNamedCurveTable.getName(new ASN1ObjectIdentifier(id)))
                          .orElse(id))
          .orElse("EC on a curve given by explicit parameters");
    }
  }

  /** A key of another algorithm, or one that cannot be read. */
  record Other(String algorithm, Bytes canonical) implements SubjectKey {
    @Override
    public String description() {
      return switch (algorithm) {
        case Oids.RSA, Oids.RSA_PSS -> "RSA, but damaged";
        case Oids.EC -> "EC, but damaged or on an unknown curve";
        case Oids.DSA -> "DSA";
        case Oids.ED25519 -> "Ed25519";
        default -> "of algorithm " + algorithm;
      };
    }
  }

  /** A key from the JCA. One that has no sound encoding is {@link Other}. */
  static SubjectKey of(PublicKey key) {
    Bytes encoded = Bytes.of(Objects.requireNonNullElse(key.getEncoded(), new byte[0]));
    try {
      return decode(Der.lenient(encoded));
    } catch (FormatException unreadable) {
      return new Other(key.getAlgorithm(), encoded);
    }
  }

  /** Fails only if the outer structure is broken; a key that is broken inside is {@link Other}. */
  static SubjectKey decode(Der info) throws FormatException {
    Fields fields = info.sequence();
    Algorithm algorithm = Algorithm.decode(fields.next());
    Der key = fields.last();
    require(key.tag() == Tag.BIT_STRING, "the public key is not a BIT STRING");
    try {
      return switch (algorithm.oid()) {
        case Oids.RSA, Oids.RSA_PSS -> rsa(algorithm, key.wholeBytes());
        case Oids.EC -> ec(algorithm, key.wholeBytes());
        default -> new Other(algorithm.oid(), info.encoded());
      };
    } catch (FormatException | RuntimeException damaged) {
      // Bouncy Castle reports bad points with many kinds of unchecked exception.
      return new Other(algorithm.oid(), info.encoded());
    }
  }

  private static Rsa rsa(Algorithm algorithm, Bytes key) throws FormatException {
    boolean plain = algorithm.oid().equals(Oids.RSA);
    require(!plain || algorithm.hasNoParameters(), "rsaEncryption takes no parameters");
    List<BigInteger> numbers = Der.lenient(key).integers(2);
    require(numbers.stream().allMatch(number -> number.signum() > 0), "a number is not positive");
    return new Rsa(numbers.get(0), numbers.get(1), plain);
  }

  private static Ec ec(Algorithm algorithm, Bytes point) throws FormatException {
    Der parameters = algorithm.parameters().orElseThrow();
    boolean named = parameters.tag() == Tag.OID;
    String id = named ? parameters.oid() : KnownCurves.identify(parameters);
    X9ECParameters curve = KnownCurves.byOid(id);
    return new Ec(
        named ? Optional.of(id) : Optional.empty(),
        sequence(oid(Oids.EC), oid(id)),
        new ECPublicKeyParameters(
            curve.getCurve().decodePoint(point.toArray()), new ECDomainParameters(curve)));
  }
}
