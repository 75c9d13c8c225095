package org.kegver.cli.internal.inspect;

import java.util.List;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.Receipt;
import org.kegver.Ticket;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.Certificate;

/** Explains certificates, their Receipts, and keys. It never shows a secret. */
final class StandardFiles {
  private static final String NOT_HERE =
      "Evidence of how a key was made is in its certificate request, not here.";
  private static final String HOW_TO_CHECK =
      "To check the key itself, run `kegver verify --cert` with the CA's certificate and the request that it archived.";

  private StandardFiles() {}

  static Explanation certificate(Bytes der) throws FormatException {
    Certificate certificate = Certificate.decode(der);
    Optional<Bytes> receipt = certificate.extensions().receipt();
    Explanation explanation =
        new Explanation(
                FileKind.CERTIFICATE,
                der,
                "This is a certificate: a CA's signed statement that a key belongs to these names.")
            .fact("Subject", "subject", certificate.subject().text())
            .fact("Names", "names", AltName.describe(certificate.extensions().names()))
            .fact("Issuer", "issuer", certificate.issuer().text())
            .fact("Serial number", "serial", certificate.serialHex())
            .fact("Valid from", "notBefore", certificate.notBefore())
            .fact("Valid until", "notAfter", certificate.notAfter())
            .fact("Key", "key", certificate.key().description())
            .fact("Key hash", "keyHash", certificate.key().hash().hex())
            .fact("Has a Receipt", "hasReceipt", receipt.isPresent())
            .unknown("verifiedAt", "mode", "transcriptHash", "parameters");
    if (receipt.isPresent()) {
      return describe(explanation, receipt.orElseThrow())
          .size("  Receipt", receipt.orElseThrow().length());
    }
    return explanation.meaning(
        "Without a Receipt, a certificate says nothing of how its key was made.", HOW_TO_CHECK);
  }

  static Explanation receipt(Bytes der) throws FormatException {
    return describe(
        new Explanation(FileKind.RECEIPT, der, "This is a Receipt, outside any certificate."), der);
  }

  static Explanation privateKey(Bytes der, List<Parameters> given) {
    Optional<Parameters> owner =
        given.stream().filter(parameters -> signsTickets(der, parameters)).findFirst();
    Explanation explanation =
        new Explanation(
            FileKind.PRIVATE_KEY,
            der,
            owner.isPresent()
                ? "This is a CA's ticket key. It is secret: whoever has it can try seeds freely."
                : "This is a private key, with no password. It is secret. " + NOT_HERE);
    explanation.unknown("ca");
    owner.ifPresent(parameters -> explanation.fact("CA", "ca", parameters.name()));
    return explanation;
  }

  static Explanation other(FileKind kind, Bytes der) {
    return new Explanation(kind, der, "This is " + kind.description() + ". " + NOT_HERE);
  }

  private static Explanation describe(Explanation explanation, Bytes der) throws FormatException {
    Receipt receipt = Receipt.read(der.toArray());
    return explanation
        .fact("Verified at", "verifiedAt", receipt.verifiedAt())
        .fact("Made", "mode", receipt.online() ? "online" : "offline")
        .fact("Transcript hash", "transcriptHash", receipt.transcriptHash())
        .fact("Parameters", "parameters", receipt.parametersFingerprint())
        .meaning(
            "A Receipt is the CA's statement that it verified how the key was made. It is worth"
                + " what the certificate's signature is, and that was not checked here.",
            receipt.online()
                ? "Online: fresh randomness from the CA went into the key."
                : "Offline: the key is well formed and made for this CA, but nothing shows that"
                    + " it is unpredictable.",
            HOW_TO_CHECK);
  }

  private static boolean signsTickets(Bytes key, Parameters parameters) {
    try {
      Ticket.Issuer.of(parameters, key.toArray());
      return true;
    } catch (InputException anotherKey) {
      return false;
    }
  }
}
