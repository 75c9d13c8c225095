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

/** The protocol's type State: a request, which is no secret, and its share, which is. */
public record StateFields(TicketRequestFields request, StoredSecret share) {

  public static StateFields decode(Bytes der) throws FormatException {
    Fields fields = Der.strict(der).sequence().version1();
    TicketRequestFields request = TicketRequestFields.decode(fields.next());
    return new StateFields(request, StoredSecret.decode(fields.last()));
  }

  public static Bytes encode(
      TicketRequestFields request,
      List<BigInteger> secrets,
      char @Nullable [] password,
      SecureRandom random) {
    return sequence(
        integer(1), request.encoded(), StoredSecret.encode(integers(secrets), password, random));
  }

  /** The share's integers. The password is ignored if the state has none. */
  public List<BigInteger> secrets(char @Nullable [] password) throws FormatException {
    return Der.strict(share.open(password)).integers();
  }
}
