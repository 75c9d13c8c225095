package org.cesecore.certificates.certificate.certextensions;

import java.io.Serializable;
import java.security.PublicKey;
import java.util.Properties;
import org.bouncycastle.asn1.ASN1Encodable;
import org.cesecore.certificates.ca.CA;
import org.cesecore.certificates.ca.internal.CertificateValidity;
import org.cesecore.certificates.certificateprofile.CertificateProfile;
import org.cesecore.certificates.endentity.EndEntityInformation;
import org.jspecify.annotations.Nullable;

/** The base of all extensions. The two members that we inherit do nothing here. */
public abstract class CertificateExtension implements Serializable {
  private static final long serialVersionUID = 1L;

  public abstract String getOID();

  public abstract boolean isCriticalFlag();

  public void setDisplayName(String name) {}

  public @Nullable Properties getProperties() {
    return null;
  }

  public abstract @Nullable ASN1Encodable getValue(
      EndEntityInformation user,
      CA ca,
      CertificateProfile profile,
      PublicKey userKey,
      PublicKey caKey,
      CertificateValidity validity)
      throws CertificateExtensionException;
}
