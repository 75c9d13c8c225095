package org.kegver.web.internal.ledger;

import java.io.IOException;
import java.util.List;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.crypto.util.PrivateKeyFactory;
import org.kegver.InputException;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;
import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.data.DataFolder;

/** The Ed25519 key that signs checkpoints, in the data folder. */
final class LedgerKeyFiles {
  private static final String SECRET_FILE = "ledger-key.pem";
  static final String PUBLIC_FILE = "ledger.pem";

  /** RFC 8410, section 7: in PKCS#8, these bytes come before the 32 of the secret. */
  private static final Bytes PKCS8_PREFIX = Bytes.fromHex("302e020100300506032b657004220420");

  private LedgerKeyFiles() {}

  /** Reads the secret, and first makes both files if there are none. */
  static Bytes secretKey(DataFolder folder) {
    if (!folder.has(PUBLIC_FILE)) {
      folder.ensure(
          SECRET_FILE,
          () ->
              FileKind.PRIVATE_KEY.pem(
                  Bytes.concat(List.of(PKCS8_PREFIX, RandomSecrets.random(32)))));
    }
    Ed25519PrivateKeyParameters key = folder.read(SECRET_FILE, LedgerKeyFiles::decode);
    Bytes publicKey = Bytes.of(key.generatePublicKey().getEncoded());
    folder.ensure(PUBLIC_FILE, () -> Checkpoint.keyPem(publicKey));
    if (!folder.read(PUBLIC_FILE, Checkpoint::readKeys).contains(publicKey)) {
      throw new InputException(folder.file(SECRET_FILE) + " is not the key of " + PUBLIC_FILE);
    }
    return Bytes.of(key.getEncoded());
  }

  private static Ed25519PrivateKeyParameters decode(byte[] file) {
    try {
      byte[] der = UserFile.read(file).one(FileKind.PRIVATE_KEY).toArray();
      return (Ed25519PrivateKeyParameters) PrivateKeyFactory.createKey(der);
    } catch (FormatException | IOException | RuntimeException e) {
      // Bouncy Castle reports a damaged key with many kinds of unchecked exception.
      throw new InputException("this is not an Ed25519 private key; restore it from a backup");
    }
  }
}
