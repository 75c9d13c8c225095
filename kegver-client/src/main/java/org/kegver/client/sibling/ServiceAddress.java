package org.kegver.client.sibling;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.kegver.InputException;
import org.kegver.client.sibling.ServiceException.Failed.Kind;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.HostAndPort;

/**
 * A service's URL, and how to authenticate it. With neither certificates nor a fingerprint, the
 * system's trust store decides.
 *
 * @param url https, with no slash at its end
 * @param trusted PEM of the certificates that may vouch for the server, or the empty string
 * @param fingerprint SHA-256 of the server's certificate or of its CA, or the empty string
 * @param anchors PEM of the CAs that the pinned service has named as its own, or the empty string
 */
public record ServiceAddress(String url, String trusted, String fingerprint, String anchors) {
  private static final int VERSION = 1;
  private static final String ANCHOR = "CN=KEGVER TLS anchor ";
  private static final Pattern PARTS =
      Pattern.compile("(?s)(?:(?<scheme>[A-Za-z]++)://)?(?<authority>[^/]*+)(?<path>.*)");
  private static final String EXAMPLE = "; write it as https://ca.example.org:8443";

  public ServiceAddress {
    url = normalise(url);
  }

  /** An address as the user gives it, before the service has named any anchor. */
  public ServiceAddress(String url, String trusted, String fingerprint) {
    this(url, trusted, fingerprint, "");
  }

  /** Keeps what was learnt under the same pin. Whoever gives another pin wants to trust only it. */
  ServiceAddress inheriting(ServiceAddress stored) {
    boolean samePin = trusted.equals(stored.trusted) && fingerprint.equals(stored.fingerprint);
    return samePin ? withAnchors(stored.anchors) : this;
  }

  /** Whether the URL and the pin are the same. A newer tls.pem differs only in its anchors. */
  boolean isSameServiceAs(ServiceAddress other) {
    return url.equals(other.url)
        && fingerprint.equals(other.fingerprint)
        && lastingTrusted().equals(other.lastingTrusted());
  }

  /** The first trusted certificate, and each later one that is no anchor of the service. */
  private List<Bytes> lastingTrusted() {
    if (trusted.isEmpty()) {
      return List.of();
    }
    List<Certificate> all =
        FormatException.asInput(
            "the pinned certificates: ", () -> Certificate.readAll(trusted.getBytes(UTF_8)));
    return Stream.concat(
            all.stream().limit(1),
            all.stream().skip(1).filter(later -> !later.subject().text().startsWith(ANCHOR)))
        .map(Certificate::encoded)
        .toList();
  }

  /** Without a pin nothing is learnt, so that Java's trust store keeps the last word. */
  ServiceAddress withAnchors(String pem) {
    boolean pinned = !trusted.isEmpty() || !fingerprint.isEmpty();
    return new ServiceAddress(url, trusted, fingerprint, pinned ? pem : "");
  }

  /** The certificates of a file as {@link #trusted} holds them. A key in the file is dropped. */
  public static String trustedIn(byte[] file) throws FormatException {
    return ServerTrust.pem(ServerTrust.certificates(file));
  }

  /** A SHA-256 as people paste it, in lower case. An error names the option. */
  public static String parseFingerprint(String option, String text) {
    String digits =
        text.toLowerCase(Locale.ROOT).replaceAll("^\\s*sha-?256( fingerprint)?[:=]|[:\\s]", "");
    if (!digits.matches("[0-9a-f]{64}")) {
      throw new InputException(option + " takes all 64 hexadecimal digits of a SHA-256");
    }
    return digits;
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
            .put("anchors", anchors)
        + "\n";
  }

  /** Requires both pins, since reading a missing pin as "no pin" would widen the trust. */
  static ServiceAddress decode(byte[] file) throws FormatException {
    Map<?, ?> json = JsonObjects.read(Text.decode(file).getBytes(UTF_8)).orElse(Map.of());
    if (Long.valueOf(VERSION).equals(json.get("version"))
        && json.get("url") instanceof String url
        && json.get("trusted") instanceof String trusted
        && json.get("fingerprint") instanceof String fingerprint) {
      String anchors = json.get("anchors") instanceof String learnt ? learnt : "";
      return new ServiceAddress(url, trusted, fingerprint, anchors);
    }
    throw new FormatException("the file is damaged, or from a newer KEGVER");
  }

  /**
   * Turns {@code --ca}, as people type it, into the one form that Java's HTTPS client can call:
   * https, a host in lower-case ASCII, and no slash at its end. No error quotes the whole address,
   * which may hold a password.
   */
  private static String normalise(String typed) {
    String text = typed.replace('\u00a0', ' ').strip();
    require(!text.isEmpty(), "is empty");
    require(text.codePoints().noneMatch(Character::isWhitespace), "has a space in it" + EXAMPLE);
    require(
        !text.matches("(?is)https?(:/(?!/)|:?\\\\|;?//|:(?![/\\d])).*"),
        "must begin with https://, with a colon and two slashes");
    Matcher parts = PARTS.matcher(text);
    require(parts.matches(), "is not a URL" + EXAMPLE);
    String scheme = parts.group("scheme");
    require(
        scheme == null || scheme.equalsIgnoreCase("https"),
        "must begin with https://, since codes and tokens travel only over TLS");
    require(
        !parts.group("authority").contains("@") && !text.contains("?") && !text.contains("#"),
        "takes no user, password, query or fragment");
    String url =
        "https://"
            + authority(parts.group("authority"))
            + parts.group("path").replaceFirst("(?<!/)/++$", "").replaceFirst("/api/v1$", "");
    try {
      return new URI(url).toString();
    } catch (URISyntaxException e) {
      throw new InputException(
          "--ca is not a URL: " + e.getReason().toLowerCase(Locale.ROOT) + EXAMPLE);
    }
  }

  /** Drops a host's trailing dot, on which Java 17's TLS fails, and a colon with no port. */
  private static String authority(String text) {
    try {
      HostAndPort address = HostAndPort.parse(text.replaceFirst("(?<!:):$", ""));
      String host = address.host().toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
      return address.port().isPresent() ? host + ":" + address.port().getAsInt() : host;
    } catch (FormatException e) {
      throw new InputException("--ca has no valid host and port: " + e.getMessage());
    }
  }

  private static void require(boolean condition, String clause) {
    if (!condition) {
      throw new InputException("--ca " + clause);
    }
  }
}
