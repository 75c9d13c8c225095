package org.cesecore.certificates.certificate.certextensions;

import java.io.Serializable;
import java.security.PublicKey;
import java.util.Map;
import org.cesecore.certificates.ca.CA;
import org.cesecore.certificates.ca.internal.CertificateValidity;
import org.cesecore.certificates.certificateprofile.CertificateProfile;
import org.cesecore.certificates.endentity.EndEntityInformation;
import org.jspecify.annotations.Nullable;

/** An extension that an administrator can add to a profile. */
public interface CustomCertificateExtension extends Serializable {
  Map<String, String[]> getAvailableProperties();

  byte @Nullable [] getValueEncoded(
      EndEntityInformation user,
      CA ca,
      CertificateProfile profile,
      PublicKey userKey,
      PublicKey caKey,
      CertificateValidity validity)
      throws CertificateExtensionException;

  byte @Nullable [] getValueEncoded(
      EndEntityInformation user,
      CA ca,
      CertificateProfile profile,
      PublicKey userKey,
      PublicKey caKey,
      CertificateValidity validity,
      String oid)
      throws CertificateExtensionException;
}
