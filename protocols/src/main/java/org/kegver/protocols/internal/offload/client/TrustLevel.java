package org.kegver.protocols.internal.offload.client;

import org.kegver.InputException;
import org.kegver.sibling.base.Text;

/** The levels of trust, each named by what a server learns. */
public enum TrustLevel {
  /** The key, sent or held, and each padded digest, ciphertext and plaintext. */
  KEY_AND_MESSAGE,

  /** The key, sent or held. The message is blinded. */
  KEY_ONLY,

  /** The modulus, and a random share of the exponent. The message is blinded. */
  ONE_SHARE;

  static TrustLevel of(String code) {
    return Text.constant(values(), code)
        .orElseThrow(
            () ->
                new InputException(
                    "server-learns takes key-and-message, key-only or one-share, not "
                        + Text.quote(code)));
  }

  public String code() {
    return Text.code(this);
  }
}
