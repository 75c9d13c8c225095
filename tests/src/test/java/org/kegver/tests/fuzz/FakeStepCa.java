package org.kegver.tests.fuzz;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.kegver.Seeded;
import org.kegver.web.internal.data.Pki;

/** The client certificate by which the service knows step-ca. */
record FakeStepCa(PrivateKey key, X509Certificate certificate) {
  private static final X500Name INTERMEDIATE = new X500Name("CN=Intermediate");

  /** Writes the intermediate's certificate to the file. */
  static FakeStepCa create(Path file) throws Exception {
    KeyPair pair = Seeded.keyPair("EC", 256, "step-ca");
    Files.writeString(file, Pki.pem(List.of(Pki.der(issue(INTERMEDIATE, pair)))));
    return new FakeStepCa(pair.getPrivate(), issue(new X500Name("CN=Step Online CA"), pair));
  }

  private static X509Certificate issue(X500Name subject, KeyPair pair) throws Exception {
    Date end = Date.from(Instant.now().plus(Duration.ofDays(30)));
    return new JcaX509CertificateConverter()
        .getCertificate(
            new JcaX509v3CertificateBuilder(
                    INTERMEDIATE, Pki.newSerial(), new Date(0), end, subject, pair.getPublic())
                .addExtension(
                    Extension.basicConstraints, true, new BasicConstraints(subject == INTERMEDIATE))
                .build(Pki.signer(pair.getPrivate())));
  }
}
