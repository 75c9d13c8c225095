package org.kegver.web.internal.data;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.kegver.InputException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.proof.FramedHash;
import org.kegver.web.internal.RandomSecrets;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.Component;

/**
 * The secret that stays out of the database. It encrypts ticket keys and seals rows, so that
 * someone with only the database can neither sign a ticket nor add a row.
 */
@Component
public final class StorageKey {
  public static final String FILE = "storage-key.txt";

  private static final int NONCE_BYTES = 12;
  private static final int TAG_BYTES = 16;

  private final DataFolder folder;
  private final Bytes key;

  @Autowired
  StorageKey(DataFolder folder) {
    this.folder = folder;
    String hex = folder.line(FILE, () -> RandomSecrets.random(32).hex());
    if (!hex.matches("\\p{XDigit}{64}")) {
      throw new InputException(folder.file(FILE) + " is damaged; restore it from a backup");
    }
    this.key = Bytes.fromHex(hex);
  }

  private StorageKey(DataFolder folder, Bytes key) {
    this.folder = folder;
    this.key = key;
  }

  /** A key that only someone who also has these texts can derive. */
  public StorageKey derive(String purpose, String... texts) {
    return new StorageKey(folder, Bytes.fromHex(mac(purpose, texts)));
  }

  /** The purpose is AES-GCM's associated data, so a value cannot be moved to another row. */
  public String seal(String secret, String purpose) {
    Bytes nonce = RandomSecrets.random(NONCE_BYTES);
    try {
      byte[] sealed =
          cipher(Cipher.ENCRYPT_MODE, nonce, purpose).doFinal(Bytes.utf8(secret).toArray());
      return Bytes.concat(List.of(nonce, Bytes.of(sealed))).hex();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every Java platform has AES-GCM", e);
    }
  }

  public byte[] open(String sealed, String purpose) {
    Bytes bytes = Bytes.fromHex(sealed);
    try {
      return cipher(Cipher.DECRYPT_MODE, bytes.slice(0, NONCE_BYTES), purpose)
          .doFinal(bytes.slice(NONCE_BYTES, bytes.length()).toArray());
    } catch (GeneralSecurityException e) {
      throw foreign();
    }
  }

  /** As {@link #open}, for text that anyone may have changed. It is empty unless it is whole. */
  public Optional<byte[]> tryOpen(String sealed, String purpose) {
    if (sealed.length() % 2 != 0
        || sealed.length() < 2 * (NONCE_BYTES + TAG_BYTES)
        || !sealed.chars().allMatch(HexFormat::isHexDigit)) {
      return Optional.empty();
    }
    try {
      return Optional.of(open(sealed, purpose));
    } catch (InputException changed) {
      return Optional.empty();
    }
  }

  /** An HMAC of these texts, under a key that is derived for this purpose alone. */
  public String mac(String purpose, String... texts) {
    FramedHash message = FramedHash.label(purpose);
    for (String text : texts) {
      message = message.add(text);
    }
    return hmac(hmac(key, Bytes.utf8(purpose)), message.frame()).hex();
  }

  /** The error for a database that was written under another key. */
  public InputException foreign() {
    return new InputException(
        folder.file(FILE)
            + " is not the key of this database; every instance needs a copy of the first one's data folder");
  }

  private static Bytes hmac(Bytes secret, Bytes message) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(secret.toArray(), "HmacSHA256"));
      return Bytes.of(mac.doFinal(message.toArray()));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every Java platform has HMAC-SHA-256", e);
    }
  }

  private Cipher cipher(int mode, Bytes nonce, String purpose) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(
        mode,
        new SecretKeySpec(key.toArray(), "AES"),
        new GCMParameterSpec(8 * TAG_BYTES, nonce.toArray()));
    cipher.updateAAD(purpose.getBytes(StandardCharsets.UTF_8));
    return cipher;
  }
}
