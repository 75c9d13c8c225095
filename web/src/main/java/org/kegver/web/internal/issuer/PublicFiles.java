package org.kegver.web.internal.issuer;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.kegver.sibling.base.Bytes;
import org.kegver.web.internal.Problems;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.data.Pki;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;

/** All that the plain HTTP port serves: each built-in CA's certificate and CRL, in DER. */
@SuppressWarnings("serial") // Tomcat never stores a servlet.
final class PublicFiles extends HttpServlet {
  private static final Pattern FILE = Pattern.compile("/pki/([0-9a-f]{32})\\.(crl|cer)");

  private final Crls crls;
  private final CaKeys keys;
  private final IssuingCas cas;

  PublicFiles(Crls crls, CaKeys keys, IssuingCas cas) {
    this.crls = crls;
    this.keys = keys;
    this.cas = cas;
  }

  static String crlPath(String caId) {
    return "/pki/" + caId + ".crl";
  }

  static String certificatePath(String caId) {
    return "/pki/" + caId + ".cer";
  }

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    try {
      // After this status, Tomcat closes the connection and does not wait for the body.
      if (request.getContentLengthLong() > 0
          || request.getHeader(HttpHeaders.TRANSFER_ENCODING) != null) {
        throw new Refusal(HttpStatus.CONTENT_TOO_LARGE, "too-large", "This port takes no body.");
      }
      Matcher file = FILE.matcher(request.getRequestURI());
      if (!file.matches() || !request.getMethod().matches("GET|HEAD")) {
        throw Refusal.notFound("file: this port has only CRLs and the certificates of CAs");
      }
      boolean isCrl = file.group(2).equals("crl");
      Bytes der = isCrl ? crls.of(file.group(1)) : certificate(file.group(1));
      response.setContentType(isCrl ? "application/pkix-crl" : "application/pkix-cert");
      response.setHeader(HttpHeaders.CACHE_CONTROL, "no-cache");
      response.setContentLength(der.length());
      response.getOutputStream().write(der.toArray());
    } catch (Refusal refusal) {
      Problems.write(response, refusal);
    } catch (DataAccessException e) {
      Problems.write(
          response,
          Refusal.unavailable(
              "cannot-record", "The database is away. Ask again later.", Duration.ofSeconds(15)));
    }
  }

  private Bytes certificate(String caId) {
    return keys.find(caId)
        .map(CaKey::chain)
        .or(() -> cas.find(caId).map(IssuingCas.Ca::chain))
        .map(chain -> Pki.der(chain.get(0)))
        .orElseThrow(() -> Refusal.notFound("CA"));
  }
}
