package org.kegver.web.internal.issuer;

import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.KeyAndChain;

/** The self-signed CA that a service makes if the operator gives it none. */
final class DevelopmentCa {
  private static final String NAME = "KEGVER Development CA ";
  private static final Duration LIFE = Duration.ofDays(3650);

  private DevelopmentCa() {}

  /** Reads ca.pem and ca-key.pem, and first makes a development CA if there are none. */
  static KeyAndChain ensure(DataFolder folder, Instant now) {
    return KeyAndChain.ensure(
        folder,
        "ca",
        NAME + RandomSecrets.random(4).hex(),
        now,
        LIFE,
        ca ->
            ca.addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
                .addExtension(
                    Extension.keyUsage,
                    true,
                    new KeyUsage(KeyUsage.keyCertSign | KeyUsage.cRLSign)));
  }

  /** Checks the issuer too, since an operator's root may have certified the same key and name. */
  static boolean is(X509Certificate ca) {
    return ca.getSubjectX500Principal().equals(ca.getIssuerX500Principal())
        && ca.getSubjectX500Principal().getName().matches("CN=" + NAME + "[0-9a-f]{8}");
  }
}
