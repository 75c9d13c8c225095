package org.kegver;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.KeyPair;
import java.security.interfaces.ECPrivateKey;
import java.security.interfaces.RSAPrivateCrtKey;
import org.kegver.internal.proof.Curve;
import org.kegver.internal.proof.SecretKey;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.pkix.SigningKey;

/** The holder of an honest request's key, who can change any part and sign again. */
public record Forger(SigningKey key, Bytes request) {
  /** Paths within the CertificationRequestInfo. */
  static final String ATTRIBUTES = "3";

  static final String BUNDLE = ATTRIBUTES + ".1.1.0";
  static final String TRANSCRIPT = BUNDLE + ".0.0.1";

  static final int ATTEMPT = 3;

  static final Forger RSA = of(TestCa.offline(KeyType.RSA_2048));
  static final Forger EC = of(TestCa.offline(KeyType.EC_P256));
  static final Forger RSA_ONLINE = of(TestCa.online(KeyType.RSA_2048, Vectors.TIME, ATTEMPT));
  static final Forger EC_ONLINE = of(TestCa.online(KeyType.EC_P256, Vectors.TIME, ATTEMPT));

  private static final Verifier WITH_TRAPDOOR =
      Verifier.of(TestCa.parameters().withTrapdoor(TestCa.sample("trapdoor.pem")))
          .withClock(Vectors.CLOCK);

  private static Forger of(Prover.Result result) {
    return new Forger(keyOf(result.keyPair()), Bytes.of(result.request()));
  }

  /** For an RSA or P-256 key. */
  public static SigningKey keyOf(KeyPair pair) {
    return new SigningKey(
        pair.getPrivate() instanceof RSAPrivateCrtKey rsa
            ? new SecretKey.Rsa(rsa.getPrimeP(), rsa.getPrimeQ())
            : new SecretKey.Ec(Curve.P256, ((ECPrivateKey) pair.getPrivate()).getS()));
  }

  Bytes info() {
    return Edits.at(request, "0");
  }

  Bytes transcript() {
    return Edits.at(info(), TRANSCRIPT);
  }

  /** Every forgery also shows that the trapdoor changes no verdict. */
  Report verifyInfo(Bytes info) {
    byte[] signed = key.sign(info).toArray();
    Report report = TestCa.verifier().verify(signed);
    assertThat(WITH_TRAPDOOR.verify(signed)).hasToString(report.toString());
    return report;
  }

  Report verifyTranscript(Bytes transcript) {
    return verifyInfo(Edits.replace(info(), TRANSCRIPT, transcript));
  }

  /** Verifies with the element at this path of the transcript replaced. */
  Report verifyWith(String path, Bytes value) {
    return verifyTranscript(Edits.replace(transcript(), path, value));
  }
}
