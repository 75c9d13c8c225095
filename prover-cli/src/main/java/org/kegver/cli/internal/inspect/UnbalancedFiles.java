package org.kegver.cli.internal.inspect;

import java.util.List;
import org.kegver.protocols.sibling.UnbalancedKeys;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;

/** Explains the files of an unbalanced key. It shows no secret, and asks for no password. */
final class UnbalancedFiles {
  private UnbalancedFiles() {}

  static Explanation key(Bytes der) throws FormatException {
    UnbalancedKeys.Facts key = UnbalancedKeys.describeKey(der);
    return describe(
        new Explanation(
                FileKind.UNBALANCED_KEY,
                "This is an experimental, unbalanced RSA key. It is secret, and serves only `kegver"
                    + " offload decrypt`.")
            .fact("Has a password", "encrypted", key.encrypted()),
        key,
        der);
  }

  static Explanation publicKey(Bytes der) throws FormatException {
    return describe(
        new Explanation(
            FileKind.UNBALANCED_PUBLIC_KEY,
            "This is the public part of an experimental, unbalanced RSA key. It holds no secret, and"
                + " serves only `kegver offload encrypt`."),
        UnbalancedKeys.describePublicKey(der),
        der);
  }

  private static Explanation describe(
      Explanation explanation, UnbalancedKeys.Facts key, Bytes der) {
    return explanation
        .fact("Modulus bits", "bits", key.bits())
        .fact("Prime bits", "primeBits", key.primeBits())
        .fact("Message bytes", "maxMessageBytes", key.maxMessageBytes())
        .fact("Key hash", "keyHash", key.keyHash())
        .list(
            "What this means",
            "meaning",
            List.of(
                "The modulus is one prime times a random number. It is meant to be as strong as RSA-2048, which is an estimate and has no proof.",
                "The key cannot sign, and never goes into a certificate request."))
        .size("the whole file", der.length());
  }
}
