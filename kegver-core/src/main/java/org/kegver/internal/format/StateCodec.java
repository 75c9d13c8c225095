package org.kegver.internal.format;

import static org.kegver.internal.format.DerWriter.explicit;
import static org.kegver.internal.format.DerWriter.integer;
import static org.kegver.internal.format.DerWriter.integers;
import static org.kegver.internal.format.DerWriter.sequence;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kegver.internal.Bytes;

/** The type State: a share that waits for its ticket. */
public final class StateCodec {
  private static final int PLAIN = 0;
  private static final int ENCRYPTED = 1;

  /** The request, which is no secret, and the share, which may be under a password. */
  public record Value(TicketRequestCodec.Value request, boolean encrypted, Bytes share) {
    /** The share's integers. The password is ignored if the state has none. */
    public List<BigInteger> secrets(char @Nullable [] password) throws FormatException {
      if (!encrypted) {
        return Der.strict(share).integers();
      }
      if (password == null) {
        throw new FormatException("it is under a password, and none was given");
      }
      return Der.strict(Pbes2.decrypt(share, password)).integers();
    }
  }

  private StateCodec() {}

  public static Value decode(Bytes der) throws FormatException {
    Fields fields = Der.strict(der).sequence().version1();
    TicketRequestCodec.Value request = TicketRequestCodec.decode(fields.next());
    Der share = fields.last();
    boolean encrypted = share.tag() == Tag.constructed(ENCRYPTED);
    return new Value(request, encrypted, share.explicit(encrypted ? ENCRYPTED : PLAIN).encoded());
  }

  public static Bytes encode(
      TicketRequestCodec.Value request,
      List<BigInteger> secrets,
      char @Nullable [] password,
      SecureRandom random) {
    return sequence(
        integer(1),
        TicketRequestCodec.encode(request),
        password == null
            ? explicit(PLAIN, integers(secrets))
            : explicit(ENCRYPTED, Pbes2.encrypt(integers(secrets), password, random)));
  }
}
