package org.kegver.sibling.protocol;

import java.util.LinkedHashMap;
import java.util.Map;
import org.kegver.Ticket;
import org.kegver.internal.codec.ParametersCodec;
import org.kegver.internal.codec.StateCodec;
import org.kegver.internal.codec.TicketRequestCodec;
import org.kegver.internal.codec.TrapdoorCodec;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.pkix.DistinguishedName;
import org.kegver.sibling.pkix.Names;

/** Gives other modules those fields of the protocol's files that the public API omits. */
public final class ProtocolFields {
  private ProtocolFields() {}

  public static Names names(Ticket.Request request) {
    TicketRequestCodec.Value value = decode(request);
    return FormatException.asInput(
        () -> Names.of(DistinguishedName.decode(Der.lenient(value.subject())), value.names()));
  }

  public static Bytes commitment(Ticket.Request request) {
    return decode(request).commitment();
  }

  /** The fingerprint of the parameters that a trapdoor is for. */
  public static String parametersOfTrapdoor(byte[] file) {
    return FormatException.asInput(
        () -> TrapdoorCodec.decode(UserFile.read(file).one(FileKind.TRAPDOOR)).parameters().hex());
  }

  public static Ticket.Request requestOfState(Bytes der) throws FormatException {
    return Ticket.Request.read(
        TicketRequestCodec.encode(StateCodec.decode(der).request()).toArray());
  }

  public static boolean isEncryptedState(Bytes der) throws FormatException {
    return StateCodec.decode(der).encrypted();
  }

  /** The length of each part of a set of parameters, in order, by what the part is. */
  public static Map<String, Integer> partLengthsOfParameters(Bytes der) throws FormatException {
    ParametersCodec.Value value = ParametersCodec.decode(der);
    Map<String, Integer> parts = new LinkedHashMap<>();
    parts.put("name, dates, group and ticket key", ParametersCodec.encode(value.body()).length());
    parts.put("setup proof", ParametersCodec.encode(value.proof()).length());
    return parts;
  }

  private static TicketRequestCodec.Value decode(Ticket.Request request) {
    byte[] file = Bytes.utf8(request.pem()).toArray();
    return FormatException.asInput(
        () ->
            TicketRequestCodec.decode(
                Der.strict(UserFile.read(file).one(FileKind.TICKET_REQUEST))));
  }
}
