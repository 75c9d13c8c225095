package org.kegver.sibling.pkix;

import static org.kegver.sibling.base.FormatException.require;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.Provider;
import java.security.PublicKey;
import java.security.Signature;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;
import java.security.spec.RSAPublicKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.Fields;
import org.kegver.sibling.format.FormatLimits;
import org.kegver.sibling.format.Oids;
import org.kegver.sibling.format.Tag;

/**
 * The envelope that requests and certificates share: contents, an algorithm and a signature.
 *
 * <p>It knows more algorithms than a transcript can use, so that an ordinary request is told that
 * it lacks a transcript, and not that its signature is bad.
 */
public record Signed(Der contents, Algorithm algorithm, Der signature) {
  private static final String MGF1 = "1.2.840.113549.1.1.8";

  /** EdDSA, ML-DSA and SLH-DSA, where one identifier names both the key and the signature. */
  private static final Pattern SELF_NAMED =
      Pattern.compile(
          "1\\.3\\.101\\.11[23]|2\\.16\\.840\\.1\\.101\\.3\\.4\\.3\\.(1[7-9]|2\\d|3[01])");

  /** This fits 3072-bit DSA, the largest standard size, and bounds the cost of any other key. */
  private static final int DSA_KEY_BYTES = 1300;

  static Signed decode(Der envelope) throws FormatException {
    Fields fields = envelope.sequence();
    Signed signed = new Signed(fields.next(), Algorithm.decode(fields.next()), fields.last());
    require(signed.signature.tag() == Tag.BIT_STRING, "the signature is not a BIT STRING");
    return signed;
  }

  /** Checks the signature over the original bytes of the contents. */
  public void verify(SubjectKey key) throws FormatException {
    require(holds(key), "it was made over other bytes or with another key");
  }

  /** Whether the signature holds. Throws if the algorithm is unknown or does not fit the key. */
  private boolean holds(SubjectKey key) throws FormatException {
    Bytes value = signature.wholeBytes();
    try {
      if (key instanceof SubjectKey.Rsa rsa) {
        return check(rsaVerifier(rsa), rsaKey(rsa));
      }
      if (key instanceof SubjectKey.Ec ec) {
        SignatureHash hash = hash(column -> column.withEcdsa, key);
        List<BigInteger> rs = Der.strict(value).integers(2);
        ECDSASigner verifier = new ECDSASigner();
        verifier.init(false, ec.key());
        byte[] digest =
            MessageDigest.getInstance(hash.digestName).digest(contents.encoded().toArray());
        return verifier.verifySignature(digest, rs.get(0), rs.get(1));
      }
      return otherHolds((SubjectKey.Other) key, value);
    } catch (GeneralSecurityException | RuntimeException unusable) {
      // Providers also answer hostile keys and signatures with unchecked exceptions.
      return false;
    }
  }

  private static PublicKey rsaKey(SubjectKey.Rsa key)
      throws FormatException, GeneralSecurityException {
    try {
      return Jca.rsaKeys().generatePublic(new RSAPublicKeySpec(key.modulus(), key.exponent()));
    } catch (InvalidKeySpecException e) {
      throw new FormatException(
          "it cannot be checked, as the key's size or exponent is outside the limits of RSA");
    }
  }

  private Signature rsaVerifier(SubjectKey.Rsa key)
      throws FormatException, GeneralSecurityException {
    if (algorithm.oid().equals(Oids.RSA_PSS)) {
      Signature verifier = Jca.rsaSignature("RSASSA-PSS");
      verifier.setParameter(pss());
      return verifier;
    }
    require(key.plain(), misfit(key));
    return Jca.rsaSignature(hash(column -> column.withRsa, key).signatureName("RSA"));
  }

  /** RSASSA-PSS-params of RFC 4055, whose defaults are SHA-1 and 20 bytes of salt. */
  private PSSParameterSpec pss() throws FormatException {
    require(algorithm.parameters().isPresent(), "its PSS parameters are missing");
    Fields fields = algorithm.parameters().orElseThrow().sequence();
    SignatureHash hash = SignatureHash.SHA1;
    SignatureHash maskHash = SignatureHash.SHA1;
    int salt = 20;
    Optional<Der> field = fields.optional(Tag.constructed(0));
    if (field.isPresent()) {
      hash = pssHash(field.orElseThrow().explicit(0));
    }
    field = fields.optional(Tag.constructed(1));
    if (field.isPresent()) {
      Fields mask = field.orElseThrow().explicit(1).sequence();
      require(mask.next().oid().equals(MGF1), "its mask function is not MGF1");
      maskHash = pssHash(mask.last());
    }
    field = fields.optional(Tag.constructed(2));
    if (field.isPresent()) {
      salt = field.orElseThrow().explicit(2).integer("its salt length", 0, 2048);
    }
    if (fields.hasNext()) {
      fields.last().explicit(3).integer("its trailer", 1, 1);
    }
    return new PSSParameterSpec(
        hash.digestName, "MGF1", new MGF1ParameterSpec(maskHash.digestName), salt, 1);
  }

  private static SignatureHash pssHash(Der identifier) throws FormatException {
    Algorithm algorithm = Algorithm.decode(identifier);
    return SignatureHash.find(column -> column.oid, algorithm.oid())
        .filter(hash -> algorithm.hasNoParameters())
        .orElseThrow(() -> new FormatException("its hash " + algorithm.oid() + " is unknown"));
  }

  private boolean otherHolds(SubjectKey.Other key, Bytes value)
      throws FormatException, GeneralSecurityException {
    X509EncodedKeySpec spec = new X509EncodedKeySpec(key.canonical().toArray());
    if (key.algorithm().equals(Oids.DSA) && key.canonical().length() <= DSA_KEY_BYTES) {
      FormatLimits.check(value);
      String name = hash(column -> column.withDsa, key).signatureName("DSA");
      PublicKey publicKey = KeyFactory.getInstance("DSA").generatePublic(spec);
      return check(Signature.getInstance(name), publicKey);
    }
    String oid = algorithm.oid();
    require(
        oid.equals(key.algorithm())
            && SELF_NAMED.matcher(oid).matches()
            && algorithm.hasNoParameters()
            && BouncyCastle.PROVIDER.getService("Signature", oid) != null,
        misfit(key));
    PublicKey publicKey = KeyFactory.getInstance(oid, BouncyCastle.PROVIDER).generatePublic(spec);
    return check(Signature.getInstance(oid, BouncyCastle.PROVIDER), publicKey);
  }

  private SignatureHash hash(Function<SignatureHash, String> column, SubjectKey key)
      throws FormatException {
    return SignatureHash.find(column, algorithm.oid())
        .filter(hash -> algorithm.hasNoParameters())
        .orElseThrow(() -> new FormatException(misfit(key)));
  }

  private String misfit(SubjectKey key) {
    return "its algorithm "
        + algorithm.oid()
        + " is unknown or does not fit the key, which is "
        + key.description();
  }

  private boolean check(Signature verifier, PublicKey key)
      throws FormatException, GeneralSecurityException {
    verifier.initVerify(key);
    verifier.update(contents.encoded().toArray());
    return verifier.verify(signature.wholeBytes().toArray());
  }

  /** The provider takes a third of a second to build, so it is lazy. It is never installed. */
  private static final class BouncyCastle {
    static final Provider PROVIDER = new BouncyCastleProvider();
  }
}
