package org.kegver.protocols.internal.sharedkey.ceremony;

import java.security.KeyPair;
import java.security.SecureRandom;
import org.jspecify.annotations.Nullable;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.pkix.PrivateKeys;

/** Where the user of a hand-over keeps the whole key. */
public final class HandOverKeyFile {
  private final SharedKeyFolder folder;
  private final char @Nullable [] password;
  private final SecureRandom random;

  /**
   * Checks that the files can be written, so that no run is wasted.
   *
   * @throws InputException if the folder has a key already, or cannot take one
   */
  public HandOverKeyFile(SharedKeyFolder folder, char @Nullable [] password, SecureRandom random) {
    this.folder = folder;
    this.password = password;
    this.random = random;
    folder.requireRoomForKey(folder.keyFile());
  }

  /** Writes PKCS#8 and the public key, and returns the SubjectPublicKeyInfo. */
  Bytes store(KeyPair key) {
    Bytes publicKey = Bytes.of(key.getPublic().getEncoded());
    folder.createKey(PrivateKeys.pem(key.getPrivate(), password, random), publicKey);
    return publicKey;
  }
}
