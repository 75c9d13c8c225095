package org.kegver.internal.codec;

import static org.kegver.sibling.base.FormatException.require;
import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.integers;
import static org.kegver.sibling.format.DerWriter.octets;
import static org.kegver.sibling.format.DerWriter.sequence;
import static org.kegver.sibling.format.DerWriter.time;
import static org.kegver.sibling.format.DerWriter.utf8;

import java.time.Instant;
import org.kegver.internal.proof.SetupProof;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.Fields;
import org.kegver.sibling.proof.FujisakiOkamoto;
import org.kegver.sibling.proof.ProofException;

/** The protocol's type Parameters, with a sound encoding. Its numbers are not yet checked. */
public record ParametersFields(Body body, SetupProof proof) {
  public static final int MIN_WINDOW_FACTOR = 14;
  public static final int MAX_WINDOW_FACTOR = 57;

  private static final int MAX_NAME = 200;

  /** The part that the setup proof covers. */
  public record Body(
      String name,
      Instant notBefore,
      Instant notAfter,
      int windowFactor,
      FujisakiOkamoto group,
      Bytes ticketKey) {
    public Bytes encoded() {
      return sequence(
          integer(1),
          utf8(name),
          time(notBefore),
          time(notAfter),
          integer(windowFactor),
          integer(group.modulus()),
          integer(group.h()),
          integers(group.generators()),
          octets(ticketKey));
    }
  }

  public static ParametersFields decode(Bytes der) throws FormatException {
    Fields outer = Der.strict(der).sequence();
    Fields body = outer.next().sequence().version1();
    String name = checkName(body.next().utf8());
    Instant notBefore = body.next().time();
    Instant notAfter = body.next().time();
    int windowFactor =
        body.next().integer("the window factor", MIN_WINDOW_FACTOR, MAX_WINDOW_FACTOR);
    FujisakiOkamoto group =
        new FujisakiOkamoto(
            body.next().integer(),
            body.next().integer(),
            body.next().integers(FujisakiOkamoto.GENERATORS));
    Bytes ticketKey = body.last().octets(32);
    Fields proof = outer.last().sequence();
    return new ParametersFields(
        new Body(name, notBefore, notAfter, windowFactor, group, ticketKey),
        new SetupProof(
            proof.next().octets(SetupProof.CHALLENGE_BYTES),
            proof.last().integers(SetupProof.ROUNDS)));
  }

  /** The name, if its size is allowed. ASN.1 counts characters, not bytes. */
  public static String checkName(String name) throws FormatException {
    int length = name.codePointCount(0, name.length());
    require(
        length >= 1 && length <= MAX_NAME,
        "the CA's name has " + length + " characters, not 1 to " + MAX_NAME);
    return name;
  }

  public Bytes encoded() {
    return sequence(body.encoded(), encode(proof));
  }

  public static Bytes encode(SetupProof proof) {
    return sequence(octets(proof.challenge()), integers(proof.responses()));
  }

  /** Verifies the setup proof. The group must already have passed its own checks. */
  public void verifySetupProof() throws ProofException {
    proof.verify(body.group(), body.encoded());
  }
}
