package org.kegver.protocols.internal.sharedkey.share;

import static org.kegver.sibling.base.FormatException.require;
import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.sequence;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.Fields;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.StoredSecret;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.math.Arithmetic;

/** The type Share of docs/reference/shared-keys.md, around the private format of Table 1. */
public final class ShareCodec {
  /** A share as it is stored: what anyone may read, and the secret, perhaps under a password. */
  public record Stored(SharedPublicKey key, int server, StoredSecret secret) {
    public boolean encrypted() {
      return secret.encrypted();
    }

    /**
     * The share, with each piece checked against its witness. A password that is not needed is
     * ignored.
     *
     * @throws InputException if the password is wrong or the share is damaged
     */
    public KeyShare open(char @Nullable [] password) {
      return FormatException.asInput(() -> checked(secret.open(password)));
    }

    private KeyShare checked(Bytes der) throws FormatException {
      Fields table = Der.strict(der).sequence().version1();
      require(
          table.next().integer().equals(key.n()) && table.next().integer().equals(key.e()),
          "it is damaged: its private and public parts are of different keys");
      List<Integer> held = key.quorum().piecesOf(server);
      List<BigInteger> pieces = PublicKeyCodec.counted(table, held.size());
      for (int i = 0; i < held.size(); i++) {
        BigInteger piece = pieces.get(i);
        require(piece.abs().bitLength() <= key.pieceBits(), "it is damaged: a piece is too long");
        require(
            Arithmetic.current()
                .secretPower(key.g(), piece, key.n())
                .equals(key.witnesses().get(held.get(i))),
            "it is damaged: a piece does not fit its witness");
      }
      return new KeyShare(key, server, pieces);
    }
  }

  private ShareCodec() {}

  public static Bytes encode(KeyShare share, char @Nullable [] password, SecureRandom random) {
    Bytes secret = PublicKeyCodec.table1(List.of(share.key().n(), share.key().e()), share.pieces());
    return sequence(
        integer(1),
        PublicKeyCodec.encode(share.key()),
        integer(share.server()),
        StoredSecret.encode(secret, password, random));
  }

  public static String pem(KeyShare share, char @Nullable [] password, SecureRandom random) {
    return FileKind.SHARE.pem(encode(share, password, random));
  }

  public static Stored read(byte[] file) {
    return FormatException.asInput(() -> decode(UserFile.read(file).one(FileKind.SHARE)));
  }

  public static Stored decode(Bytes der) throws FormatException {
    Fields fields = Der.strict(der).sequence().version1();
    SharedPublicKey key = PublicKeyCodec.decode(fields.next().encoded());
    int server = fields.next().integer("its server's index", 0, key.servers().size() - 1);
    return new Stored(key, server, StoredSecret.decode(fields.last()));
  }
}
