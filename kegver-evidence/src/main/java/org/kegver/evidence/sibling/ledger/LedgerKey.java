package org.kegver.evidence.sibling.ledger;

import static org.kegver.sibling.base.FormatException.require;

import java.util.ArrayList;
import java.util.List;
import org.kegver.InputException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;

/** The public half of the key that signs checkpoints, as an ordinary Ed25519 key (RFC 8410). */
public final class LedgerKey {
  private static final Bytes PREFIX = Bytes.fromHex("302a300506032b6570032100");
  private static final int SIZE = 32;

  private LedgerKey() {}

  public static String pem(Bytes key) {
    return FileKind.PUBLIC_KEY.pem(Bytes.concat(List.of(PREFIX, key)));
  }

  /** Every key of a file; at least one. */
  public static List<Bytes> read(byte[] file) {
    try {
      List<Bytes> keys = new ArrayList<>();
      for (Bytes der : UserFile.read(file).all(FileKind.PUBLIC_KEY)) {
        require(
            der.length() == PREFIX.length() + SIZE && der.slice(0, PREFIX.length()).equals(PREFIX),
            "this is not the Ed25519 key of a ledger; give the service's ledger.pem");
        keys.add(der.slice(PREFIX.length(), der.length()));
      }
      return keys;
    } catch (FormatException e) {
      throw new InputException(e.getMessage());
    }
  }
}
