package org.kegver.cli.internal.inspect;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.Prover;
import org.kegver.Ticket;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.protocols.sibling.UnbalancedKeys;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.protocol.ProtocolFields;
import org.kegver.sibling.setup.Testimony;

/** Explains the files that only KEGVER writes. It never shows a secret. */
final class ProtocolFiles {
  private ProtocolFiles() {}

  static Explanation parameters(Bytes der, Instant now, SetupExplainer setup)
      throws FormatException {
    Parameters parameters = Parameters.read(der.toArray());
    boolean hiding = setupProofHolds(parameters);
    Explanation explanation =
        new Explanation(
                FileKind.PARAMETERS,
                der,
                "These are the KEGVER parameters of a certificate authority (CA). They are public: users"
                    + " make keys for them, and anyone needs them to verify those keys.")
            .fact("CA", "name", parameters.name())
            .fact("Fingerprint", "fingerprint", parameters.fingerprint())
            .fact("Valid from", "notBefore", parameters.notBefore())
            .fact("Valid until", "notAfter", parameters.notAfter())
            .fact(
                "Valid now",
                "validNow",
                !now.isBefore(parameters.notBefore())
                    && now.isBefore(parameters.notAfter().plusSeconds(1)))
            .fact("Group bits", "groupBits", parameters.groupBits())
            .fact("Window factor", "windowFactor", parameters.windowFactor())
            .fact("Setup proof holds", "setupProofHolds", hiding);
    List<String> open = new ArrayList<>();
    open.add(
        "Whose they are. Anyone can choose a name; compare the fingerprint with the CA's own.");
    if (setup.judge(explanation, parameters.fingerprint()).isPresent()) {
      open.addAll(Testimony.ASSUMPTIONS);
    } else {
      open.add(
          "That the CA made them well and discarded its trapdoor. With it, the CA and a key's"
              + " holder together can forge an RSA transcript.");
    }
    return explanation
        .meaning(
            hiding
                ? "A request made for these parameters reveals nothing of its private key, even to the CA."
                : "DO NOT USE THEM. A request made for these parameters could reveal its private key.")
        .notProved(open.toArray(String[]::new))
        .sizes("  ", ProtocolFields.partLengthsOfParameters(der))
        .status(hiding ? explanation.status() : Exit.BAD_INPUT);
  }

  static Explanation ticketRequest(Bytes der) {
    Explanation explanation =
        new Explanation(
            FileKind.TICKET_REQUEST,
            der,
            "This is a ticket request: a user has committed to a secret share of a new key, and asks the CA"
                + " for the randomness that completes it. It holds no secret, is not signed, and must"
                + " be answered once only.");
    return describe(explanation, Ticket.Request.read(der.toArray()));
  }

  static Explanation ticket(Bytes der, List<Parameters> given) {
    Ticket ticket = Ticket.read(der.toArray());
    Explanation explanation =
        new Explanation(
                FileKind.TICKET,
                der,
                "This is a ticket: a CA's fresh randomness for one new key. Keep it confidential, as it"
                    + " is what protects the key if the user's random generator is bad.")
            .fact("Issued", "issuedAt", ticket.issuedAt())
            .fact("Attempt", "attempt", ticket.attempt())
            .fact("Binding", "binding", ticket.binding())
            .unknown("signatureHolds");
    String signature = "The CA's signature was not checked; give its parameters with --params.";
    if (!given.isEmpty()) {
      boolean signed = given.stream().anyMatch(ticket::isSignedFor);
      explanation
          .fact("Signature holds", "signatureHolds", signed)
          .status(signed ? Exit.OK : Exit.REJECTED);
      signature =
          "The CA of the given parameters "
              + (signed ? "signed" : "did NOT sign")
              + " this ticket.";
    }
    return explanation.meaning(
        signature,
        "It fits only the ticket request that has the same binding.",
        "The attempt counts the user's tickets since their last certificate; 0 means not counted.");
  }

  static Explanation state(Bytes der) throws FormatException {
    Explanation explanation =
        new Explanation(
            FileKind.STATE,
            der,
            "This is the saved state of an unfinished key, which `kegver request` finishes with the"
                + " CA's ticket. It is as secret as the key, and must never be copied.");
    return describe(explanation, ProtocolFields.requestOfState(der))
        .fact("Has a password", "encrypted", ProtocolFields.isEncryptedState(der));
  }

  static Explanation trapdoor(Bytes der) {
    return new Explanation(
            FileKind.TRAPDOOR,
            der,
            "This is the trapdoor of a CA's parameters. It is secret: whoever has it can forge RSA"
                + " transcripts for them. It reveals no user's key.")
        .fact("Parameters", "parameters", ProtocolFields.parametersOfTrapdoor(der.toArray()));
  }

  static Explanation unbalancedKey(FileKind kind, Bytes der) throws FormatException {
    boolean secret = kind == FileKind.UNBALANCED_KEY;
    UnbalancedKeys.Facts key =
        secret ? UnbalancedKeys.describeKey(der) : UnbalancedKeys.describePublicKey(der);
    String summary =
        secret
            ? "This is an experimental, unbalanced RSA key. It is secret, and serves only `kegver"
                + " offload decrypt`."
            : "This is the public part of an experimental, unbalanced RSA key. It holds no secret, and"
                + " serves only `kegver offload encrypt`.";
    Explanation explanation = new Explanation(kind, der, summary);
    if (secret) {
      explanation.fact("Has a password", "encrypted", key.encrypted());
    }
    return explanation
        .fact("Modulus bits", "bits", key.bits())
        .fact("Prime bits", "primeBits", key.primeBits())
        .fact("Message bytes", "maxMessageBytes", key.maxMessageBytes())
        .fact("Key hash", "keyHash", key.keyHash())
        .meaning(
            "The modulus is one prime times a random number. It is meant to be as strong as RSA-2048, which is an estimate and has no proof.",
            "The key cannot sign, and never goes into a certificate request.");
  }

  private static Explanation describe(Explanation explanation, Ticket.Request request) {
    return explanation
        .fact("Subject", "subject", request.subject())
        .fact("Names", "names", request.names())
        .fact("Key type", "keyType", request.keyType())
        .fact("Parameters", "parameters", request.parametersFingerprint())
        .fact("Binding", "binding", request.binding());
  }

  private static boolean setupProofHolds(Parameters parameters) {
    try {
      Prover.of(parameters);
      return true;
    } catch (InputException falseProof) {
      return false;
    }
  }
}
