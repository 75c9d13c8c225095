package org.cesecore.certificates.certificate.request;

import java.security.InvalidKeyException;
import java.security.NoSuchAlgorithmException;
import java.security.NoSuchProviderException;
import java.security.PublicKey;
import org.jspecify.annotations.Nullable;

/** An enrollment in any protocol. */
public interface RequestMessage {
  @Nullable String getUsername();

  @Nullable PublicKey getRequestPublicKey()
      throws InvalidKeyException, NoSuchAlgorithmException, NoSuchProviderException;
}
