package org.kegver.client.sibling;

import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.kegver.client.sibling.ServiceException.Failed.Kind;
import org.kegver.sibling.base.Text;

/**
 * Says in words for the user why a call got no answer, and whether that may pass by itself. An HTTP
 * library gives only the exception.
 */
record ConnectionFailures(
    ServiceAddress service, Optional<HttpProxy> proxy, Credential credential) {
  /** Java's HTTP client reports a proxy's status only in this exception message. */
  private static final Pattern TUNNEL = Pattern.compile("Tunnel failed, got: (\\d{3})");

  /** The alerts of RFC 8446, 6.2, by which a server rejects the certificate that it was shown. */
  private static final Pattern REJECTION =
      Pattern.compile(
          "Received fatal alert: (unknown_ca|(bad|unsupported)_certificate|certificate_(unknown|expired|revoked))");

  ServiceException of(IOException failure) {
    List<Throwable> causes =
        Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
            .limit(16)
            .toList();
    String unreachable = "cannot be reached" + through() + ": ";
    for (Throwable cause : causes) {
      String message = String.valueOf(cause.getMessage());
      Matcher tunnel = TUNNEL.matcher(message);
      if (cause instanceof ServerTrust.Untrusted) {
        return service.failure(Kind.UNTRUSTED, "is not trusted. Its TLS certificate " + message);
      }
      if (cause instanceof SSLException && message.contains("plaintext connection")) {
        return service.failure("does not speak TLS; give the port of the service's HTTPS");
      }
      Matcher alert = REJECTION.matcher(message);
      if (credential instanceof Credential.ClientCertificate && alert.find()) {
        return new ServiceException.Refused(
            ("%s refused the client certificate in TLS (%s). It takes only valid certificates from its"
                    + " own CA or one in kegver.tls.client-cas, and handing one back does not make it"
                    + " a credential. Use a code or a JWT")
                .formatted(service.url(), alert.group(1)));
      }
      if (cause instanceof UnresolvedAddressException) {
        String whose = proxy.isPresent() ? "the proxy's" : "its";
        return service.failure(Kind.UNREACHABLE, unreachable + whose + " host name is not known");
      }
      if (tunnel.matches()) {
        return ofTunnel(Integer.parseInt(tunnel.group(1)));
      }
    }
    if (causes.stream().anyMatch(ConnectException.class::isInstance)) {
      return service.failure(Kind.UNREACHABLE, unreachable + "nothing accepts a connection there");
    }
    if (failure instanceof HttpTimeoutException) {
      return service.failure(Kind.ANSWER_LOST, "did not answer in time" + through());
    }
    String hint =
        credential instanceof Credential.ClientCertificate
            ? "; a server also hangs up on a client certificate from a CA that it does not know"
            : "";
    String what =
        causes.stream()
            .filter(SSLException.class::isInstance)
            .findFirst()
            .map(tls -> "failed in TLS: " + Text.quote(String.valueOf(tls.getMessage())))
            .orElse("closed the connection without an answer");
    return service.failure(Kind.ANSWER_LOST, what + through() + hint);
  }

  /** The proxy answered the CONNECT with this status. */
  ServiceException.Failed ofTunnel(int status) {
    String advice =
        status == 407
            ? "it wants the right user and password, as in http://USER:PASSWORD@HOST:PORT"
            : "a host in NO_PROXY is called directly";
    return service.failure(
        status >= 500 ? Kind.UNREACHABLE : Kind.LASTING,
        "cannot be reached%s: the proxy answered HTTP %s; %s".formatted(through(), status, advice));
  }

  private String through() {
    return proxy.map(used -> " through " + used).orElse("");
  }
}
