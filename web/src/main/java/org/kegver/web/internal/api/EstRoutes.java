package org.kegver.web.internal.api;

import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cms.CMSAbsentContent;
import org.bouncycastle.cms.CMSException;
import org.bouncycastle.cms.CMSSignedDataGenerator;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Names;
import org.kegver.sibling.pkix.Request;
import org.kegver.web.internal.Problems;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.enroll.EnrollmentFlow;
import org.kegver.web.internal.enroll.Issuance;
import org.kegver.web.internal.enroll.KeyHistory;
import org.kegver.web.internal.enroll.Route;
import org.kegver.web.internal.issuer.Issuer;
import org.kegver.web.internal.requester.Caller;
import org.kegver.web.internal.security.CredentialsFilter;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The operations that every EST server must have. */
@RestController
@RequestMapping("/.well-known/est")
record EstRoutes(EnrollmentFlow enrollments, Issuer issuer, KeyHistory keys) {
  private static final String PKCS7 = "application/pkcs7-mime";
  private static final Base64.Encoder LINES = Base64.getMimeEncoder(64, new byte[] {'\n'});

  @GetMapping("/cacerts")
  ResponseEntity<byte[]> caCertificates(HttpServletRequest request)
      throws IOException, CMSException {
    issuer.requireIssuing();
    return certificates(request, PKCS7, issuer.clientCas().stream().map(Pki::der).toList());
  }

  /** The service asks for no attributes. Some clients call this first, and would stop at a 401. */
  @GetMapping("/csrattrs")
  ResponseEntity<Void> attributes() {
    return ResponseEntity.noContent().build();
  }

  @PostMapping("/simpleenroll")
  ResponseEntity<byte[]> enroll(@AuthenticationPrincipal Caller caller, HttpServletRequest request)
      throws IOException, CMSException {
    byte[] file = Http.body(request);
    Request.tryRead(file).ifPresent(EstRoutes::requireNoBinding);
    return answer(request, enrollments.enroll(Route.EST, caller, file, Optional.empty()));
  }

  @PostMapping("/simplereenroll")
  ResponseEntity<byte[]> reenroll(
      @AuthenticationPrincipal Caller caller, HttpServletRequest request)
      throws IOException, CMSException {
    List<X509Certificate> chain = CredentialsFilter.clientChain(request);
    if (chain.isEmpty()) {
      throw new Refusal(
          HttpStatus.FORBIDDEN,
          "no-certificate",
          "Re-enrollment needs the present certificate in TLS. With a code, use simpleenroll.");
    }
    byte[] file = Http.body(request);
    // An unreadable request is passed on to the enrollment, which records its refusal.
    Optional<Request> readable = Request.tryRead(file);
    readable.ifPresent(EstRoutes::requireNoBinding);
    readable.ifPresent(asked -> requireSameNames(caller, asked, chain.get(0)));
    return answer(request, enrollments.enroll(Route.EST, caller, file, Optional.empty()));
  }

  /** RFC 8951, 5.1: an error may be text for people. */
  @ExceptionHandler
  ResponseEntity<byte[]> refuse(Refusal refusal) {
    return text(
        refusal.status(), refusal.getMessage() + " (" + refusal.code() + ")", refusal.retryAfter());
  }

  /**
   * RFC 7030, 3.5: a challengePassword is the connection's tls-unique, and must be verified. Java
   * does not give that value, so no such request may pass.
   */
  private static void requireNoBinding(Request asked) {
    if (asked
        .attributeTypes()
        .contains(PKCSObjectIdentifiers.pkcs_9_at_challengePassword.getId())) {
      throw Refusal.badInput(
          "The request has a challengePassword, which EST takes for tls-unique, and the service cannot verify that. Send a request without one.");
    }
  }

  /** RFC 7030, 4.2.2. The order of the names, the case and the string types may differ. */
  private void requireSameNames(Caller caller, Request asked, X509Certificate shown) {
    Names names = Names.of(asked);
    try {
      Certificate present = Certificate.decode(Pki.der(shown));
      // A device may resend its old request, which lacks the name that the CA added.
      boolean same =
          names.isSameAs(Names.of(present))
              || keys.find(present.key().hash().hex())
                  .map(keys::firstNames)
                  .filter(names::isSameAs)
                  .isPresent();
      // Names outside the grant are left to the enrollment, which refuses and records them.
      if (!same && caller.grant().excess(names).isEmpty()) {
        throw new Refusal(
            HttpStatus.FORBIDDEN,
            "names-differ",
            "Re-enrollment needs the subject and the names of the present certificate.");
      }
    } catch (FormatException e) {
      throw Refusal.badInput("The client certificate cannot be read.");
    }
  }

  private static ResponseEntity<byte[]> answer(HttpServletRequest request, Issuance.Answer answer)
      throws IOException, CMSException {
    if (answer instanceof Issuance.Waiting waiting) {
      return text(HttpStatus.ACCEPTED, waiting.reason(), Optional.of(waiting.retryAfter()));
    }
    Bytes certificate = ((Issuance.Certified) answer).certificate();
    return certificates(request, PKCS7 + "; smime-type=certs-only", List.of(certificate));
  }

  private static ResponseEntity<byte[]> certificates(
      HttpServletRequest request, String type, List<Bytes> certificates)
      throws IOException, CMSException {
    CMSSignedDataGenerator certsOnly = new CMSSignedDataGenerator();
    for (Bytes der : certificates) {
      certsOnly.addCertificate(new X509CertificateHolder(der.toArray()));
    }
    byte[] der = certsOnly.generate(new CMSAbsentContent()).getEncoded(ASN1Encoding.DER);
    return ResponseEntity.ok()
        .header(HttpHeaders.CONTENT_TYPE, type)
        // RFC 8951 has clients ignore this header, but those written before it may need it.
        .header("Content-Transfer-Encoding", "base64")
        .body(base64(request, der));
  }

  /**
   * Clients should accept line breaks (RFC 8951, 3.1), and those that use OpenSSL need them. But
   * strongSwan accepts only one long line. It is recognised by its missing User-Agent.
   */
  private static byte[] base64(HttpServletRequest request, byte[] der) {
    return request.getHeader(HttpHeaders.USER_AGENT) == null
        ? Base64.getEncoder().encode(der)
        : (LINES.encodeToString(der) + "\n").getBytes(StandardCharsets.US_ASCII);
  }

  private static ResponseEntity<byte[]> text(
      HttpStatus status, String text, Optional<Duration> retryAfter) {
    ResponseEntity.BodyBuilder response =
        ResponseEntity.status(status).header(HttpHeaders.CONTENT_TYPE, "text/plain; charset=UTF-8");
    retryAfter.ifPresent(wait -> response.header(HttpHeaders.RETRY_AFTER, Problems.seconds(wait)));
    return response.body((text + "\n").getBytes(StandardCharsets.UTF_8));
  }
}
