package org.kegver.protocols.internal.transport.remotekey;

import java.util.Base64;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Text;

/** Reads a ciphertext of a known length, raw or in Base64. */
public final class CiphertextFiles {
  private CiphertextFiles() {}

  /** Base64 is a third longer than a ciphertext, so the length tells them apart. */
  public static Bytes unwrap(byte[] content, int length) {
    if (content.length == length) {
      return Bytes.of(content);
    }
    try {
      return Bytes.of(Base64.getDecoder().decode(Text.decode(content).replaceAll("\\s", "")));
    } catch (IllegalArgumentException notBase64) {
      return Bytes.of(content);
    }
  }
}
