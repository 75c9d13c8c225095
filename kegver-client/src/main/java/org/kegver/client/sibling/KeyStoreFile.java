package org.kegver.client.sibling;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.kegver.InputException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.pkix.CertifiedKey;

/** Writes keystore.p12, the PKCS#12 copy of the key and its chain. */
final class KeyStoreFile {
  private static final String ALIAS = "kegver";

  /** Every part gets key.pem's iteration count, as a password guesser picks the weakest part. */
  private static final String ROUNDS = "600000";

  private KeyStoreFile() {}

  /** Fails before any work unless a key store could be written. */
  static void requirePassword(ClientContext context) {
    String missing =
        "PKCS#12 needs a password; use --password-prompt, --password-file or --password-env";
    try {
      CertifiedKey.requirePkcs12Password(
          context.newPassword().orElseThrow(() -> new InputException(missing)));
    } catch (FormatException e) {
      throw new InputException(e.getMessage());
    }
  }

  static void write(Path file, CertifiedKey key, char[] password) throws IOException {
    // Java takes the rounds of the certificates and of the MAC from properties alone.
    for (String part : List.of("keyPbe", "certPbe", "mac")) {
      System.setProperty("keystore.pkcs12." + part + "IterationCount", ROUNDS);
    }
    Bytes store = FormatException.asInput(() -> key.pkcs12(ALIAS, password));
    DurableFiles.replace(file, store.toArray(), DurableFiles.Access.OWNER);
  }
}
