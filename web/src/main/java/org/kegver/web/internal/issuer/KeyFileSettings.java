package org.kegver.web.internal.issuer;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.UnrecoverableKeyException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.pkix.PrivateKeys;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.SecretSource;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The file with the built-in CA's key, and where its password comes from.
 *
 * @param passwordEnv the name of the variable that holds the password
 */
@ConfigurationProperties(prefix = KeyFileSettings.PREFIX, ignoreUnknownFields = false)
public record KeyFileSettings(
    @DefaultValue(KeyFileSettings.USUAL_FILE) String file,
    @DefaultValue("") String passwordFile,
    @DefaultValue("") String passwordEnv) {
  static final String PREFIX = "kegver.ca-key";
  public static final String USUAL_FILE = "ca-key.pem";

  /** Whether the operator has set anything, and so wants no development CA. */
  boolean isGiven() {
    return !file.equals(USUAL_FILE) || password().isGiven();
  }

  SecretSource password() {
    return new SecretSource(PREFIX + ".password", passwordFile, passwordEnv);
  }

  PrivateKey read(DataFolder folder) {
    return folder.read(
        file,
        content -> {
          UserFile items = UserFile.read(content);
          if (items.kinds().contains(FileKind.PKCS12)) {
            return readPkcs12(items.one(FileKind.PKCS12), password().read(folder));
          }
          // Otherwise an operator could believe that a key is protected when it is not.
          FormatException.require(
              !password().isGiven() || !items.kinds().contains(FileKind.PRIVATE_KEY),
              "the key has no password, although " + PREFIX + " names one");
          return PrivateKeys.read(content, () -> password().read(folder));
        });
  }

  private static PrivateKey readPkcs12(Bytes der, char[] password) throws FormatException {
    List<PrivateKey> keys = new ArrayList<>();
    try {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(new ByteArrayInputStream(der.toArray()), password);
      for (String alias : Collections.list(store.aliases())) {
        if (store.getKey(alias, password) instanceof PrivateKey key) {
          keys.add(key);
        }
      }
    } catch (IOException | GeneralSecurityException e) {
      throw new FormatException(
          e instanceof UnrecoverableKeyException
                  || e.getCause() instanceof UnrecoverableKeyException
              ? "the password is wrong, or is not ASCII as Java needs it for PKCS#12"
              : "the PKCS#12 file is damaged, or uses a cipher that Java lacks");
    }
    FormatException.require(
        keys.size() == 1, "the PKCS#12 file holds " + keys.size() + " private keys, and needs one");
    return keys.get(0);
  }
}
