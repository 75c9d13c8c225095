package org.kegver.sibling.protocol;

import java.security.SecureRandom;
import org.kegver.internal.proof.TicketKey;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.format.FileKind;

/** A CA's ticket key for parameters that are still to be made, with the secret key in PEM. */
public record NewTicketKey(Bytes publicKey, String secretPem) {
  public static final int PUBLIC_BYTES = 32;

  public static NewTicketKey generate(SecureRandom random) {
    TicketKey key = TicketKey.generate(random);
    return new NewTicketKey(key.publicKey(), FileKind.PRIVATE_KEY.pem(key.encoded()));
  }

  @Override
  public String toString() {
    return "NewTicketKey[secret]";
  }
}
