package org.kegver.sibling.format;

import static org.kegver.sibling.format.DerWriter.explicit;

import java.security.SecureRandom;
import org.jspecify.annotations.Nullable;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

/**
 * The last field of each of our files that may have a password: [0] the secret's DER, or [1] that
 * DER under {@link Pbes2}.
 *
 * @param der what is inside the tag
 */
public record StoredSecret(boolean encrypted, Bytes der) {
  private static final int PLAIN = 0;
  private static final int ENCRYPTED = 1;

  public static StoredSecret decode(Der choice) throws FormatException {
    boolean encrypted = choice.tag() == Tag.constructed(ENCRYPTED);
    return new StoredSecret(encrypted, choice.explicit(encrypted ? ENCRYPTED : PLAIN).encoded());
  }

  public static Bytes encode(Bytes secret, char @Nullable [] password, SecureRandom random) {
    return password == null
        ? explicit(PLAIN, secret)
        : explicit(ENCRYPTED, Pbes2.encrypt(secret, password, random));
  }

  /** The secret's DER. A password that is not needed is ignored. */
  public Bytes open(char @Nullable [] password) throws FormatException {
    if (!encrypted) {
      return der;
    }
    if (password == null) {
      throw new FormatException("it is under a password, and none was given");
    }
    return Pbes2.decrypt(der, password);
  }
}
