package org.kegver.client.sibling;

import java.security.PrivateKey;
import org.kegver.InputException;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.pkix.CertifiedKey;
import org.kegver.sibling.pkix.PlainRequests;
import org.kegver.sibling.pkix.Request;

/** A request and its key, which may be sent any number of times for the same certificate. */
record CertificateOrder(Request request, PrivateKey key) {
  ServiceAnswer send(HttpsCaller client) throws FormatException {
    String body = FileKind.REQUEST.pem(request.encoded());
    if (!request.attestations().isEmpty()) {
      // The service shows an outside CA only the plain request, which has no ticket.
      body += PlainRequests.attachment(PlainRequests.of(request, key));
    }
    return client.postRepeatable("/api/v1/enrollments", "application/x-pem-file", body);
  }

  /** The key with the answer's certificate. The service has failed unless that fits the request. */
  CertifiedKey check(HttpsCaller client, ServiceAnswer answer) {
    try {
      return IssuedCertificateCheck.check(answer, request, key, client.context().clock().instant());
    } catch (FormatException | InputException e) {
      throw client
          .service()
          .failure("sent a certificate that was not installed: " + e.getMessage());
    }
  }

  @Override
  public String toString() {
    return "CertificateOrder[secret]";
  }
}
