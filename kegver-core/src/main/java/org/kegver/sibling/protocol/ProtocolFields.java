package org.kegver.sibling.protocol;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.Ticket;
import org.kegver.internal.codec.ParametersFields;
import org.kegver.internal.codec.StateFields;
import org.kegver.internal.codec.TicketRequestFields;
import org.kegver.internal.codec.TrapdoorFields;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.pkix.DistinguishedName;
import org.kegver.sibling.pkix.Names;
import org.kegver.sibling.proof.FujisakiOkamoto;
import org.kegver.sibling.proof.ProofException;

/** Does for other modules whatever needs a field of the protocol's files that the API omits. */
public final class ProtocolFields {
  private ProtocolFields() {}

  public static Names names(Ticket.Request request) {
    TicketRequestFields value = decode(request);
    return FormatException.asInput(
        () -> Names.of(DistinguishedName.decode(Der.lenient(value.subject())), value.names()));
  }

  public static Bytes commitment(Ticket.Request request) {
    return decode(request).commitment();
  }

  /** The fingerprint of the parameters that a trapdoor is for. */
  public static String parametersOfTrapdoor(byte[] file) {
    return FormatException.asInput(
        () -> TrapdoorFields.decode(UserFile.read(file).one(FileKind.TRAPDOOR)).parameters().hex());
  }

  /**
   * Attaches the trapdoor to its set. A trapdoor that fits no set is an error, since ignoring it
   * would silently make verification slower.
   */
  public static List<Parameters> attachTrapdoor(List<Parameters> sets, byte[] trapdoorFile) {
    String fingerprint = parametersOfTrapdoor(trapdoorFile);
    if (sets.stream().noneMatch(set -> set.fingerprint().equals(fingerprint))) {
      throw new InputException("this is the trapdoor of other parameters, " + fingerprint);
    }
    return sets.stream()
        .map(set -> set.fingerprint().equals(fingerprint) ? set.withTrapdoor(trapdoorFile) : set)
        .toList();
  }

  public static Bytes der(Parameters parameters) {
    return der(parameters.pem(), FileKind.PARAMETERS);
  }

  /** The commitment group of parameters that the caller has made, or whose proof it has checked. */
  public static FujisakiOkamoto group(Parameters own) {
    return FormatException.asInput(() -> ParametersFields.decode(der(own))).body().group();
  }

  /** Reads another party's parameters, and checks their group and their setup proof. */
  public static FujisakiOkamoto provenGroup(Bytes der) throws FormatException, ProofException {
    ParametersFields value = ParametersFields.decode(der);
    value.body().group().check();
    value.verifySetupProof();
    return value.body().group();
  }

  public static Ticket.Request requestOfState(Bytes der) throws FormatException {
    return Ticket.Request.read(StateFields.decode(der).request().encoded().toArray());
  }

  public static boolean isEncryptedState(Bytes der) throws FormatException {
    return StateFields.decode(der).share().encrypted();
  }

  /** The length of each part of a set of parameters, in order, by what the part is. */
  public static Map<String, Integer> partLengthsOfParameters(Bytes der) throws FormatException {
    ParametersFields value = ParametersFields.decode(der);
    Map<String, Integer> parts = new LinkedHashMap<>();
    parts.put("name, dates, group and ticket key", value.body().encoded().length());
    parts.put("setup proof", ParametersFields.encode(value.proof()).length());
    return parts;
  }

  private static TicketRequestFields decode(Ticket.Request request) {
    Bytes der = der(request.pem(), FileKind.TICKET_REQUEST);
    return FormatException.asInput(() -> TicketRequestFields.decode(Der.strict(der)));
  }

  private static Bytes der(String pem, FileKind kind) {
    return FormatException.asInput(() -> UserFile.read(Bytes.utf8(pem).toArray()).one(kind));
  }
}
