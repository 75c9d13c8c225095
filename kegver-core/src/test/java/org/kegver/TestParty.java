package org.kegver;

import java.io.IOException;
import java.math.BigInteger;
import java.security.KeyPair;
import java.util.Date;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.setup.SetupStatement;
import org.kegver.sibling.setup.SetupStatement.Role;

/** A party that signs any setup statement, true or not. */
public record TestParty(KeyPair key, Certificate certificate) {
  public static final TestParty CA = of("ca", 256, "the CA's party");
  public static final TestParty WITNESS = of("auditor", 256, "the witness");

  /** It has the witness's name, and a key of the CA's making. */
  public static final TestParty IMPOSTOR = of("auditor", 256, "the CA's second key");

  public static TestParty of(String name, int curveBits, String seed) {
    KeyPair key = Seeded.keyPair("EC", curveBits, seed);
    X500Name subject = new X500Name("CN=" + name);
    Date time = Date.from(Vectors.TIME);
    try {
      byte[] der =
          new JcaX509v3CertificateBuilder(
                  subject, BigInteger.ONE, time, time, subject, key.getPublic())
              .build(
                  new JcaContentSignerBuilder("SHA256withECDSA")
                      .setSecureRandom(Seeded.random(seed))
                      .build(key.getPrivate()))
              .getEncoded();
      return new TestParty(key, Certificate.decode(Bytes.of(der)));
    } catch (IOException | OperatorCreationException | FormatException e) {
      throw new IllegalStateException(e);
    }
  }

  public byte[] pem() {
    return Bytes.utf8(FileKind.CERTIFICATE.pem(certificate.encoded())).toArray();
  }

  /** Claims one run for the test CA's parameters. */
  public SetupStatement asCaWith(TestParty witness) {
    return sign(TestCa.parameters().fingerprint(), this, witness, Role.CA, 1);
  }

  /** Claims three runs for the test CA's parameters. */
  public SetupStatement asWitnessOf(TestParty ca) {
    return sign(TestCa.parameters().fingerprint(), ca, this, Role.WITNESS, 3);
  }

  public SetupStatement sign(String set, TestParty ca, TestParty witness, Role role, int runs) {
    return FormatException.asInput(
        () ->
            SetupStatement.sign(
                set,
                ca.certificate,
                witness.certificate,
                role,
                Vectors.TIME,
                runs,
                key.getPrivate()));
  }
}
