package org.kegver.internal.codec;

import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.integers;
import static org.kegver.sibling.format.DerWriter.sequence;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.Fields;
import org.kegver.sibling.format.StoredSecret;

/** The DER codec of the protocol's type State, a saved share that awaits its ticket. */
public final class StateCodec {
  /** The request, which is no secret, and the share, which may be under a password. */
  public record Value(TicketRequestCodec.Value request, StoredSecret share) {
    public boolean encrypted() {
      return share.encrypted();
    }

    /** The share's integers. The password is ignored if the state has none. */
    public List<BigInteger> secrets(char @Nullable [] password) throws FormatException {
      return Der.strict(share.open(password)).integers();
    }
  }

  private StateCodec() {}

  public static Value decode(Bytes der) throws FormatException {
    Fields fields = Der.strict(der).sequence().version1();
    TicketRequestCodec.Value request = TicketRequestCodec.decode(fields.next());
    return new Value(request, StoredSecret.decode(fields.last()));
  }

  public static Bytes encode(
      TicketRequestCodec.Value request,
      List<BigInteger> secrets,
      char @Nullable [] password,
      SecureRandom random) {
    return sequence(
        integer(1),
        TicketRequestCodec.encode(request),
        StoredSecret.encode(integers(secrets), password, random));
  }
}
