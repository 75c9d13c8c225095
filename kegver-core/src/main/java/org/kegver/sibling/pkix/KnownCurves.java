package org.kegver.sibling.pkix;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x9.ECNamedCurveTable;
import org.bouncycastle.asn1.x9.X9ECParameters;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.Fields;
import org.kegver.sibling.math.Integers;

/**
 * Finds the standard curve that a key names or gives by explicit parameters. We never compute on a
 * sender's own curve, because Bouncy Castle hangs on some that are not over a field.
 */
final class KnownCurves {
  private static final String PRIME_FIELD = "1.2.840.10045.1.1";
  private static final List<String> SPELT_OUT =
      List.of(
          "P-256",
          "P-384",
          "P-521",
          "P-224",
          "P-192",
          "secp256k1",
          "brainpoolP256r1",
          "brainpoolP384r1",
          "brainpoolP512r1");

  private KnownCurves() {}

  static X9ECParameters byOid(String oid) throws FormatException {
    ASN1ObjectIdentifier id = new ASN1ObjectIdentifier(oid);
    return Optional.ofNullable(CustomNamedCurves.getByOID(id))
        .or(() -> Optional.ofNullable(ECNamedCurveTable.getByOID(id)))
        .orElseThrow(() -> new FormatException("the curve is unknown"));
  }

  /** The identifier of the curve that these explicit parameters (SEC 1, C.2) describe. */
  static String identify(Der parameters) throws FormatException {
    Fields fields = parameters.sequence().version1();
    Fields field = fields.next().sequence();
    FormatException.require(field.next().oid().equals(PRIME_FIELD), "the field is not prime");
    Fields equation = fields.next().sequence();
    Bytes base = fields.next().octets();
    List<BigInteger> numbers =
        List.of(
            field.last().integer(),
            Integers.unsigned(equation.next().octets()),
            Integers.unsigned(equation.next().octets()),
            fields.next().integer());
    for (String name : SPELT_OUT) {
      String oid = ECNamedCurveTable.getOID(name).getId();
      X9ECParameters curve = byOid(oid);
      if (numbers(curve).equals(numbers)
          && (base.equals(Bytes.of(curve.getG().getEncoded(false)))
              || base.equals(Bytes.of(curve.getG().getEncoded(true))))) {
        return oid;
      }
    }
    throw new FormatException("the curve is unknown");
  }

  private static List<BigInteger> numbers(X9ECParameters curve) {
    return List.of(
        curve.getCurve().getField().getCharacteristic(),
        curve.getCurve().getA().toBigInteger(),
        curve.getCurve().getB().toBigInteger(),
        curve.getN());
  }
}
