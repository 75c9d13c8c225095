package org.kegver.sibling.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.Expect.assertMalformed;

import java.util.Base64;
import java.util.List;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cms.CMSAbsentContent;
import org.bouncycastle.cms.CMSSignedDataGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.Edits;
import org.kegver.TestCa;
import org.kegver.sibling.base.Bytes;

/** Bundles as Bouncy Castle writes them, with definite and with indefinite lengths. */
class Pkcs7Test {
  private static final Bytes LEAF = Edits.der(TestCa.sample("certificate.pem"));
  private static final Bytes CA = Edits.der(TestCa.sample("ca.pem"));

  @ParameterizedTest
  @ValueSource(strings = {"DER", "BER"})
  void aBundleGivesItsCertificatesInEveryForm(String encoding) throws Exception {
    Bytes bundle = bundle(encoding, LEAF, CA);

    assertThat(bundle.at(1) == 0x80).isEqualTo(encoding.equals("BER"));
    for (byte[] file :
        List.of(
            bundle.toArray(),
            Base64.getMimeEncoder().encode(bundle.toArray()),
            FileKind.PKCS7.pem(bundle).getBytes(UTF_8),
            // Microsoft's CA labels a bundle as a certificate.
            FileKind.CERTIFICATE.pem(bundle).getBytes(UTF_8))) {
      assertThat(UserFile.read(file).all(FileKind.CERTIFICATE)).containsExactlyInAnyOrder(LEAF, CA);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"DER", "BER"})
  void aBundleThatIsCutOrFollowedByAnotherIsRefused(String encoding) throws Exception {
    Bytes bundle = bundle(encoding, LEAF, CA);

    for (int length = 0; length < bundle.length(); length++) {
      Bytes cut = bundle.slice(0, length);
      assertMalformed(() -> Pkcs7.certificates(cut), "PKCS#7");
    }
    assertMalformed(() -> Pkcs7.certificates(Bytes.concat(List.of(bundle, bundle))), "follow");
  }

  @Test
  void anEmptyBundleIsRefused() {
    assertMalformed(() -> Pkcs7.certificates(bundle("DER")), "holds no certificate");
  }

  private static Bytes bundle(String encoding, Bytes... certificates) throws Exception {
    CMSSignedDataGenerator generator = new CMSSignedDataGenerator();
    for (Bytes der : certificates) {
      generator.addCertificate(new X509CertificateHolder(der.toArray()));
    }
    return Bytes.of(generator.generate(new CMSAbsentContent()).getEncoded(encoding));
  }
}
