package org.kegver.ca.ejbca;

import java.io.IOException;
import java.security.PublicKey;
import java.util.Map;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Primitive;
import org.cesecore.certificates.ca.CA;
import org.cesecore.certificates.ca.internal.CertificateValidity;
import org.cesecore.certificates.certificate.certextensions.CertificateExtension;
import org.cesecore.certificates.certificate.certextensions.CertificateExtensionException;
import org.cesecore.certificates.certificate.certextensions.CustomCertificateExtension;
import org.cesecore.certificates.certificateprofile.CertificateProfile;
import org.cesecore.certificates.endentity.EndEntityInformation;
import org.jspecify.annotations.Nullable;
import org.kegver.Receipt;

/**
 * The certificate extension that carries the Receipt. EJBCA calls it on every path that issues
 * under a profile, so this is the hook that fails closed.
 *
 * <p>EJBCA keeps it Java-serialised in its database: its name and serial version are fixed, and it
 * must never get a field.
 */
public class ReceiptExtension extends CertificateExtension implements CustomCertificateExtension {
  private static final long serialVersionUID = 1L;
  private static final String PROFILE_PROPERTY = "profile";

  /** EJBCA's page of extensions sorts them by name, and breaks on one that has none. */
  @SuppressWarnings("this-escape")
  public ReceiptExtension() {
    setDisplayName("KEGVER Receipt");
  }

  /** Ignores the OID that the administrator typed, as auditors look only under KEGVER's. */
  @Override
  public String getOID() {
    return Receipt.OID;
  }

  /** Never critical, or every client would reject the certificate. */
  @Override
  public boolean isCriticalFlag() {
    return false;
  }

  @Override
  public Map<String, String[]> getAvailableProperties() {
    return Map.of(PROFILE_PROPERTY, new String[0]);
  }

  /** The Receipt, or null if the profile's mode lets EJBCA issue a certificate without one. */
  @Override
  public byte @Nullable [] getValueEncoded(
      EndEntityInformation user,
      CA ca,
      CertificateProfile profile,
      PublicKey userKey,
      PublicKey caKey,
      CertificateValidity validity)
      throws CertificateExtensionException {
    Optional<String> name =
        Optional.ofNullable(getProperties())
            .map(properties -> properties.getProperty(PROFILE_PROPERTY, "").strip())
            .filter(given -> !given.isEmpty())
            .or(() -> EjbcaReflection.profileName(user.getCertificateProfileId()));
    return HookDecisions.ofThisServer()
        .receipt(name, user, userKey, EjbcaReflection.isHybrid(ca))
        .map(Receipt::encoded)
        .orElse(null);
  }

  @Override
  public byte @Nullable [] getValueEncoded(
      EndEntityInformation user,
      CA ca,
      CertificateProfile profile,
      PublicKey userKey,
      PublicKey caKey,
      CertificateValidity validity,
      String oid)
      throws CertificateExtensionException {
    return getValueEncoded(user, ca, profile, userKey, caKey, validity);
  }

  @Override
  public @Nullable ASN1Encodable getValue(
      EndEntityInformation user,
      CA ca,
      CertificateProfile profile,
      PublicKey userKey,
      PublicKey caKey,
      CertificateValidity validity)
      throws CertificateExtensionException {
    byte[] receipt = getValueEncoded(user, ca, profile, userKey, caKey, validity);
    try {
      return receipt == null ? null : ASN1Primitive.fromByteArray(receipt);
    } catch (IOException e) {
      throw new IllegalStateException("our own Receipt is not DER", e);
    }
  }
}
