package org.kegver.web.internal.pkcs11;

import org.kegver.InputException;
import org.kegver.web.internal.data.SecretSource;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The token that holds the built-in CA's key.
 *
 * @param library the path of the vendor's library; empty if the key is in no token
 * @param token the token's label, which unlike a slot's number survives a restart of the HSM
 * @param key the private key's label
 * @param pinEnv the name of the variable that holds the PIN
 */
@ConfigurationProperties(prefix = Pkcs11Settings.PREFIX, ignoreUnknownFields = false)
public record Pkcs11Settings(
    @DefaultValue("") String library,
    @DefaultValue("") String token,
    @DefaultValue("") String key,
    @DefaultValue("") String pinFile,
    @DefaultValue("") String pinEnv) {
  public static final String PREFIX = "kegver.pkcs11";

  public Pkcs11Settings {
    boolean hasPin = new SecretSource(PREFIX + ".pin", pinFile, pinEnv).isGiven();
    boolean isComplete = !library.isEmpty() && !token.isEmpty() && !key.isEmpty() && hasPin;
    if (!isComplete && (hasPin || !(library + token + key).isEmpty())) {
      throw new InputException(PREFIX + " needs library, token, key, and pin-file or pin-env");
    }
  }

  public boolean isGiven() {
    return !library.isEmpty();
  }

  /** A token has one PIN for all its keys, so an earlier key follows the present one's. */
  public Pkcs11Settings withPinOf(Pkcs11Settings present) {
    return library.equals(present.library) && token.equals(present.token)
        ? new Pkcs11Settings(library, token, key, present.pinFile, present.pinEnv)
        : this;
  }

  SecretSource pin() {
    return new SecretSource(PREFIX + ".pin", pinFile, pinEnv);
  }
}
