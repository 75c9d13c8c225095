package org.cesecore.certificates.endentity;

import org.jspecify.annotations.Nullable;

/** Whom a certificate is for. */
public abstract class EndEntityInformation {
  public abstract @Nullable String getUsername();

  public abstract int getCertificateProfileId();

  public abstract @Nullable ExtendedInformation getExtendedInformation();
}
