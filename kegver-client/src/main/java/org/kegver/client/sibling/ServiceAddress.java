package org.kegver.client.sibling;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import org.kegver.client.sibling.ServiceException.Failed.Kind;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;

/**
 * A service's URL, and how to authenticate it. With neither certificates nor a fingerprint, the
 * system's trust store decides.
 *
 * @param url https, with no slash at its end
 * @param trusted PEM of the certificates that may vouch for the server, or the empty string
 * @param fingerprint SHA-256 of the server's own certificate, or the empty string
 */
public record ServiceAddress(String url, String trusted, String fingerprint) {
  private static final int VERSION = 1;

  public ServiceAddress {
    url = ServiceUrl.normalise(url);
  }

  /** The certificates of a file as {@link #trusted} holds them. A key in the file is dropped. */
  public static String trustedIn(byte[] file) throws FormatException {
    return ServerTrust.pem(ServerTrust.certificates(file));
  }

  /** A failure of this service. The clause follows its URL, as in "sent no ticket". */
  public ServiceException.Failed failure(String clause) {
    return failure(Kind.LASTING, clause);
  }

  ServiceException.Failed failure(Kind kind, String clause) {
    return new ServiceException.Failed(kind, url + " " + clause);
  }

  /** The content of ca.json, which a renewal uses to find and authenticate the service. */
  String encode() {
    return new Json()
            .put("version", VERSION)
            .put("url", url)
            .put("trusted", trusted)
            .put("fingerprint", fingerprint)
        + "\n";
  }

  /** Requires every field, since reading a missing pin as "no pin" would widen the trust. */
  static ServiceAddress decode(byte[] file) throws FormatException {
    Map<?, ?> json = JsonObjects.read(Text.decode(file).getBytes(UTF_8)).orElse(Map.of());
    if (Long.valueOf(VERSION).equals(json.get("version"))
        && json.get("url") instanceof String url
        && json.get("trusted") instanceof String trusted
        && json.get("fingerprint") instanceof String fingerprint) {
      return new ServiceAddress(url, trusted, fingerprint);
    }
    throw new FormatException("the file is damaged, or from a newer KEGVER");
  }
}
