package org.kegver;

import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.kegver.Expect.assertVerdict;
import static org.kegver.sibling.format.DerWriter.bitString;
import static org.kegver.sibling.format.DerWriter.integer;

import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Provider;
import java.security.spec.ECGenParameterSpec;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x9.ECNamedCurveTable;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequestBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.sibling.base.Bytes;

/** An ordinary request is told that it lacks a transcript, whatever signed it. */
class OtherSignaturesTest {
  private static final Provider BC = new BouncyCastleProvider();
  private static final Map<String, KeyPair> KEYS = new ConcurrentHashMap<>();

  @ParameterizedTest
  @CsvSource({
    "RSA, MD5withRSA",
    "RSA, SHA1withRSA",
    "RSA, SHA224withRSA",
    "RSA, SHA384withRSA",
    "RSA, SHA512withRSA",
    "RSA, SHA512(224)withRSA",
    "RSA, SHA512(256)withRSA",
    "RSA, SHA3-224withRSA",
    "RSA, SHA3-256withRSA",
    "RSA, SHA3-384withRSA",
    "RSA, SHA3-512withRSA",
    "RSA, SHA1withRSAandMGF1",
    "RSA, SHA256withRSAandMGF1",
    "RSA, SHA384withRSAandMGF1",
    "RSA, SHA512withRSAandMGF1",
    "RSA, SHA3-256withRSAandMGF1",
    "RSASSA-PSS, SHA256withRSAandMGF1",
    "P-256, SHA1withECDSA",
    "P-256, SHA224withECDSA",
    "P-256, SHA512withECDSA",
    "P-256, SHA3-256withECDSA",
    "P-521, SHA3-512withECDSA",
    "secp256k1, SHA256withECDSA",
    "brainpoolP384r1, SHA384withECDSA",
    "sect233r1, SHA256withECDSA",
    "DSA, SHA1withDSA",
    "DSA, SHA256withDSA",
    "DSA, SHA512withDSA",
    "DSA, SHA3-256withDSA",
    "Ed25519, Ed25519",
    "Ed448, Ed448",
    "ML-DSA-44, ML-DSA-44",
    "ML-DSA-87, ML-DSA-87"
  })
  void signatureIsReallyChecked(String keyType, String algorithm) throws Exception {
    assumeTrue(
        !keyType.startsWith("ML-") || BC.getService("Signature", keyType) != null,
        "this Bouncy Castle has no ML-DSA");
    Bytes request = request(keyType, algorithm);

    assertVerdict(verify(request), Verdict.NO_TRANSCRIPT);
    assertVerdict(
        verify(Edits.change(request, "0.1", Edits::flipLastBit)), Verdict.BAD_REQUEST_SIGNATURE);
  }

  @Test
  void signatureLabelledForAnotherKindOfKey() throws Exception {
    List<Bytes> requests =
        List.of(
            request("RSA", "SHA256withRSA"),
            request("P-256", "SHA256withECDSA"),
            request("DSA", "SHA256withDSA"),
            request("Ed25519", "Ed25519"));

    for (Bytes request : requests) {
      for (Bytes other : requests) {
        Report report = verify(Edits.replace(request, "1", Edits.at(other, "1")));
        assertVerdict(
            report, request.equals(other) ? Verdict.NO_TRANSCRIPT : Verdict.BAD_REQUEST_SIGNATURE);
      }
    }
  }

  @Test
  void pssKeyWithAPkcs1Signature() throws Exception {
    assertVerdict(
        verify(request("RSASSA-PSS", "SHA256withRSA")),
        Verdict.BAD_REQUEST_SIGNATURE,
        "does not fit");
  }

  @Test
  void pssSignatureLabelledWithAnotherSaltLength() throws Exception {
    Bytes request = Edits.replace(request("RSA", "SHA256withRSAandMGF1"), "1.1.2.0", integer(31));

    assertVerdict(verify(request), Verdict.BAD_REQUEST_SIGNATURE);
  }

  @Test
  void explicitCurveAndCompressedPoint() throws Exception {
    Bytes info = Edits.remove(Forger.EC.info(), Forger.ATTRIBUTES);
    Bytes point = Edits.content(Edits.at(info, "2.1"));
    Bytes compressed = Bytes.fromHex("0" + (2 + point.at(65) % 2) + point.slice(2, 34).hex());
    Bytes explicit =
        Edits.replace(info, "2.0.1", Bytes.of(ECNamedCurveTable.getByName("P-256").getEncoded()));

    assertVerdict(Forger.EC.verifyInfo(explicit), Verdict.NO_TRANSCRIPT);
    assertVerdict(
        Forger.EC.verifyInfo(Edits.replace(explicit, "2.1", bitString(compressed))),
        Verdict.NO_TRANSCRIPT);
  }

  private static Bytes request(String keyType, String algorithm) throws Exception {
    if (!KEYS.containsKey(keyType)) {
      KEYS.put(keyType, newKey(keyType));
    }
    KeyPair key = KEYS.get(keyType);
    var signer =
        new JcaContentSignerBuilder(algorithm)
            .setProvider(BC)
            .setSecureRandom(Seeded.random(algorithm))
            .build(key.getPrivate());
    return Bytes.of(
        new JcaPKCS10CertificationRequestBuilder(new X500Name(TestCa.SUBJECT), key.getPublic())
            .build(signer)
            .getEncoded());
  }

  private static KeyPair newKey(String type) throws Exception {
    if (type.startsWith("RSA") || type.equals("DSA")) {
      return Seeded.keyPair(type, type.equals("DSA") ? 1024 : 2048, type);
    }
    if (type.startsWith("Ed") || type.startsWith("ML-")) {
      return KeyPairGenerator.getInstance(type, BC).generateKeyPair();
    }
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC", BC);
    generator.initialize(new ECGenParameterSpec(type), Seeded.random(type));
    return generator.generateKeyPair();
  }

  private static Report verify(Bytes request) {
    return TestCa.verifier().verify(request.toArray());
  }
}
