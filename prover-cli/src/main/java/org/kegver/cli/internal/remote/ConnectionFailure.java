package org.kegver.cli.internal.remote;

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
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Text;

/**
 * Why a call got no answer from the service, in words for the user.
 *
 * @param isOutage whether it may pass by itself, which a wrong pin or a proxy's refusal does not
 */
record ConnectionFailure(PeerException exception, boolean isOutage) {
  /** Java's client gives a proxy's status in no other way. */
  private static final Pattern TUNNEL = Pattern.compile("Tunnel failed, got: (\\d{3})");

  static ConnectionFailure of(
      IOException failure, Peer peer, Optional<HttpProxy> proxy, Credential credential) {
    List<Throwable> causes =
        Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
            .limit(16)
            .toList();
    String unreachable = "cannot be reached" + through(proxy) + ": ";
    for (Throwable cause : causes) {
      String message = String.valueOf(cause.getMessage());
      Matcher tunnel = TUNNEL.matcher(message);
      if (cause instanceof ServerTrust.Untrusted) {
        return lasting(peer.failure("is not trusted: its TLS certificate " + message));
      }
      if (cause instanceof SSLException && message.contains("plaintext connection")) {
        return lasting(peer.failure("does not speak TLS; give the port of the service's HTTPS"));
      }
      if (cause instanceof UnresolvedAddressException) {
        String whose = proxy.isPresent() ? "the proxy's" : "its";
        return outage(peer.failure(unreachable + whose + " host name is not known"));
      }
      if (tunnel.matches()) {
        return ofTunnel(Integer.parseInt(tunnel.group(1)), peer, proxy);
      }
    }
    if (causes.stream().anyMatch(ConnectException.class::isInstance)) {
      return outage(peer.failure(unreachable + "nothing accepts a connection there"));
    }
    if (failure instanceof HttpTimeoutException) {
      return outage(peer.lost("did not answer in time" + through(proxy)));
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
    return outage(peer.lost(what + through(proxy) + hint));
  }

  /** The proxy answered the CONNECT with this status. */
  static ConnectionFailure ofTunnel(int status, Peer peer, Optional<HttpProxy> proxy) {
    String advice =
        status == 407
            ? "it wants the right user and password, as in http://USER:PASSWORD@HOST:PORT"
            : "a host in NO_PROXY is called directly";
    return new ConnectionFailure(
        peer.failure(
            "cannot be reached%s: the proxy answered HTTP %s; %s"
                .formatted(through(proxy), status, advice)),
        status >= 500);
  }

  private static String through(Optional<HttpProxy> proxy) {
    return proxy.map(used -> " through " + used).orElse("");
  }

  private static ConnectionFailure lasting(PeerException exception) {
    return new ConnectionFailure(exception, false);
  }

  private static ConnectionFailure outage(PeerException exception) {
    return new ConnectionFailure(exception, true);
  }
}
