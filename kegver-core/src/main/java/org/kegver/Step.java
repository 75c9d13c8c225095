package org.kegver;

import org.kegver.sibling.base.Text;

/** The checks of section 8, in order, with the verdict and the advice when each fails. */
enum Step {
  REQUEST(
      Verdict.MALFORMED_REQUEST,
      "The file is one well-formed certificate request.",
      "Give the request file as it was made."),
  REQUEST_SIGNATURE(
      Verdict.BAD_REQUEST_SIGNATURE,
      "The request is signed with its own key and has not been changed since.",
      "Send the request again, unchanged, or make a new one."),
  ATTESTATION(
      Verdict.MALFORMED_TRANSCRIPT,
      "Its evidence is well packed, with no second transcript.",
      Advice.START_AGAIN),
  TRANSCRIPT_PRESENT(
      Verdict.NO_TRANSCRIPT,
      "It carries a transcript: a record of how the key was made.",
      "A transcript cannot be added to an existing key; make a new key with `kegver request`."),
  VERSION(
      Verdict.UNSUPPORTED_VERSION,
      "The transcript is of version 1.",
      "Verify it with a newer release of KEGVER."),
  TRANSCRIPT_FORM(
      Verdict.MALFORMED_TRANSCRIPT, "The transcript is well formed.", Advice.START_AGAIN),
  PARAMETERS_KNOWN(
      Verdict.UNKNOWN_PARAMETERS,
      "It was made for this CA's parameters.",
      "Verify with those parameters if they are the CA's, or make a new key with the CA's own."),
  PARAMETERS_VALID(
      Verdict.PARAMETERS_NOT_VALID,
      "The parameters were valid at the time of verification.",
      "Make a new key with current parameters. " + Advice.IN_AN_AUDIT),
  KEY_TYPE(
      Verdict.UNSUPPORTED_KEY,
      "The key is of a type that a transcript can cover.",
      Advice.START_AGAIN),
  CONTEXT(
      Verdict.CONTEXT_MISMATCH,
      "The transcript was made for this subject, these names and this key type.",
      "Other names need a new key; make one with `kegver request`."),
  TICKET_PRESENT(
      Verdict.TICKET_REQUIRED, "It has the ticket that the policy asks for.", Advice.NEW_TICKET),
  TICKET(
      Verdict.BAD_TICKET,
      "The CA signed the ticket, after the user had committed to a share of the key.",
      Advice.NEW_TICKET),
  TICKET_CURRENT(
      Verdict.TICKET_NOT_CURRENT,
      "The ticket was current at the time of verification.",
      "Make a new key with a new ticket. " + Advice.IN_AN_AUDIT),
  PROOF(
      Verdict.BAD_PROOF,
      "The key follows from the user's share and the seed.",
      "Do not trust this key; make a new one with `kegver request`."),
  BLUM_PROOF(
      Verdict.BAD_BLUM_PROOF,
      "The RSA modulus has just two prime factors.",
      "Do not trust this key; make a new one with `kegver request`."),
  KEY_ALLOWED(
      Verdict.KEY_NOT_ALLOWED,
      "The policy allows this type of key.",
      "Make a new key of an allowed type."),
  ATTEMPTS(
      Verdict.TOO_MANY_ATTEMPTS,
      "The user did not ask for more tickets than the policy allows.",
      "Ask the CA for a counted ticket, or to reset the count, and make a new key."),
  CERTIFICATE(
      Verdict.CERTIFICATE_MISMATCH,
      "The certificate holds this key and no added name, and any Receipt in it names this transcript.",
      "Check that the certificate, the request and the CA's certificate belong together."),
  ISSUER_GIVEN(
      Verdict.ISSUER_NOT_CHECKED,
      "The CA's certificate was at hand, and that CA signed the certificate.",
      "Give the CA's certificate with `--ca-cert`."),
  WITNESS(
      Verdict.NOT_WITNESSED,
      "A witness whose certificate was given made the parameters with the CA, which only an RSA key needs.",
      "Every other check passed, but this key rests on the CA's word that its trapdoor is gone. If the"
          + " setup was joint, give the certificate that you got from the witness itself, and put the witness's statement beside the parameters.");

  final Verdict verdict;
  final String description;
  final String advice;

  Step(Verdict verdict, String description, String advice) {
    this.verdict = verdict;
    this.description = description;
    this.advice = advice;
  }

  String code() {
    return Text.code(this);
  }

  private static final class Advice {
    static final String IN_AN_AUDIT = "In an audit, give the time of enrollment with `--at`.";
    static final String START_AGAIN = "Make a new key and request with `kegver request`.";
    static final String NEW_TICKET = "Make a new key online, beginning with `kegver ticket ask`.";
  }
}
