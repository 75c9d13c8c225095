package org.kegver.client.sibling;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.kegver.sibling.base.FormatException.require;

import java.security.PrivateKey;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.kegver.Receipt;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.CertifiedKey;
import org.kegver.sibling.pkix.Names;
import org.kegver.sibling.pkix.Request;

/** Checks a certificate from the service before it is installed. */
final class IssuedCertificateCheck {
  private static final Duration CLOCK_SLACK = Duration.ofMinutes(5);

  private IssuedCertificateCheck() {}

  /** The key with its certificate and chain, if they are what the request asked for. */
  static CertifiedKey check(
      ServiceAnswer answer, Request request, PrivateKey privateKey, Instant now)
      throws FormatException {
    ServiceAnswer.Members json = answer.json();
    Certificate certificate =
        Certificate.holding(request.key(), read(json.text("certificate")))
            .orElseThrow(() -> new FormatException("it is for another key"));
    String chain = json.text("chain");
    List<Certificate> all = new ArrayList<>(List.of(certificate));
    all.addAll(chain.isBlank() ? List.of() : read(chain));
    CertifiedKey key = CertifiedKey.of(privateKey, all);
    require(key.chain().size() > 1, "it is not signed by a CA of the chain that came with it");
    require(
        now.isBefore(certificate.notAfter())
            && now.plus(CLOCK_SLACK).isAfter(certificate.notBefore()),
        "it is valid from %s to %s, and the time here is %s"
            .formatted(certificate.notBefore(), certificate.notAfter(), now));
    Optional<String> lost =
        Names.of(certificate).firstMissing(Names.of(request)).map(AltName::text);
    require(lost.isEmpty(), "it lacks the name " + Text.quote(lost.orElse("")));
    checkReceipt(certificate, request);
    return key;
  }

  /** Not every issuer writes a Receipt, and a plain request has no transcript to compare. */
  private static void checkReceipt(Certificate certificate, Request request)
      throws FormatException {
    Optional<Receipt> receipt = Receipt.ofCertificate(certificate.encoded().toArray());
    Optional<String> transcript = request.transcript().map(der -> der.encoded().sha256().hex());
    require(
        receipt.isEmpty()
            || transcript.isEmpty()
            || (receipt.map(Receipt::transcriptHash).equals(transcript)
                && receipt.orElseThrow().online()),
        "its Receipt is not that of this request");
  }

  private static List<Certificate> read(String pem) throws FormatException {
    return Certificate.readAll(pem.getBytes(UTF_8));
  }
}
