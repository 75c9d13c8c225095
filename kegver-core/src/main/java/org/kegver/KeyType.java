package org.kegver;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.kegver.internal.proof.Curve;
import org.kegver.internal.proof.EcShare;
import org.kegver.internal.proof.RsaShare;
import org.kegver.internal.proof.Share;
import org.kegver.internal.proof.Unigen;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.SubjectKey;
import org.kegver.sibling.proof.HedgedRandom;

/** The kinds of key that a transcript can cover. RSA keys have the exponent 65537. */
public enum KeyType {
  RSA_2048(2048),
  RSA_3072(3072),
  RSA_4096(4096),
  EC_P256(256),
  EC_P384(384);

  private final String code = Text.code(this);
  private final int bits;

  KeyType(int bits) {
    this.bits = bits;
  }

  /**
   * The type with this code, in any case.
   *
   * @throws InputException if there is none
   */
  public static KeyType of(String code) {
    return Arrays.stream(values())
        .filter(type -> type.code.equalsIgnoreCase(code))
        .findFirst()
        .orElseThrow(
            () -> new InputException(Text.quote(code) + " is not a key type; use " + allCodes()));
  }

  /** The name in the protocol, in options and in JSON, such as {@code rsa-2048}. */
  public String code() {
    return code;
  }

  @Override
  public String toString() {
    return code;
  }

  static String allCodes() {
    return Arrays.stream(values()).map(KeyType::code).collect(Collectors.joining(", "));
  }

  static Optional<KeyType> ofKey(SubjectKey key) {
    return Arrays.stream(values()).filter(type -> type.covers(key)).findFirst();
  }

  boolean isRsa() {
    return code.startsWith("rsa");
  }

  Curve curve() {
    return this == EC_P256 ? Curve.P256 : Curve.P384;
  }

  Unigen unigen(Parameters parameters) {
    return Unigen.of(bits / 2, parameters.windowFactor());
  }

  Share newShare(Parameters parameters, HedgedRandom hedge) {
    return isRsa()
        ? RsaShare.random(parameters.group(), unigen(parameters), hedge)
        : EcShare.random(curve(), hedge);
  }

  Optional<Share> restoreShare(Parameters parameters, List<BigInteger> secrets) {
    return isRsa()
        ? RsaShare.restore(parameters.group(), unigen(parameters), secrets)
        : EcShare.restore(curve(), secrets);
  }

  private boolean covers(SubjectKey key) {
    if (isRsa()) {
      return key instanceof SubjectKey.Rsa rsa
          && rsa.plain()
          && rsa.modulus().bitLength() == bits
          && rsa.exponent().equals(Unigen.EXPONENT);
    }
    return key instanceof SubjectKey.Ec ec && ec.curve().equals(Optional.of(curve().oid()));
  }
}
