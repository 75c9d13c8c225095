package org.cesecore.certificates.endentity;

import org.jspecify.annotations.Nullable;

/** What else is stored with an end entity. */
public abstract class ExtendedInformation {
  public abstract byte @Nullable [] getCertificateRequest();
}
