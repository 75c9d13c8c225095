package org.kegver.client.sibling;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.URL;
import java.net.URLDecoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.util.Base64;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.kegver.InputException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.pkix.AltName;

/**
 * The proxy that the environment names, by curl's rules; neither Java nor Methanol reads these
 * variables. It only carries a tunnel, so TLS still ends at the service. No message quotes a
 * variable's value, which may hold a password.
 *
 * @param authorization the value of Proxy-Authorization, or the empty string
 */
record HttpProxy(String variable, String host, int port, String authorization) {
  private static final Pattern URL =
      Pattern.compile(
          "(?:(?<scheme>\\w++)://)?(?:(?<user>[^/]*)@)?"
              + "(?<host>\\[[\\p{XDigit}:.]++]|[\\w.-]++)(?::(?<port>\\d{1,5}))?(?:/[^@]*+)?");
  private static final int DEFAULT_PORT = 1080;
  private static final int MAX_PORT = 65_535;

  /** Empty if the service is to be called directly. */
  static Optional<HttpProxy> of(
      Function<String, Optional<String>> variables, ServiceAddress service) {
    String exceptions =
        variables.apply("no_proxy").or(() -> variables.apply("NO_PROXY")).orElse("").strip();
    String target = URI.create(service.url()).getHost();
    if (exceptions.equals("*")
        || Stream.of(exceptions.split("[,\\s]+")).anyMatch(entry -> covers(entry, target))) {
      return Optional.empty();
    }
    return Stream.of("https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY")
        .flatMap(name -> variables.apply(name).map(value -> parse(name, value.strip())).stream())
        .findFirst();
  }

  void configure(HttpClient.Builder client) {
    client.proxy(ProxySelector.of(new InetSocketAddress(host, port)));
  }

  /** Java sends this header in the CONNECT alone, and not through the tunnel. */
  void authorize(HttpRequest.Builder request) {
    if (!authorization.isEmpty()) {
      request.header("Proxy-Authorization", authorization);
    }
  }

  @Override
  public String toString() {
    return "the proxy %s:%s that %s names".formatted(host, port, variable);
  }

  private static HttpProxy parse(String variable, String value) {
    Matcher url = URL.matcher(value);
    String malformed = variable + " is not a proxy's URL; write it as http://HOST:PORT";
    if (!url.matches()) {
      throw new InputException(malformed);
    }
    String scheme = url.group("scheme");
    if (scheme != null && !scheme.equalsIgnoreCase("http")) {
      throw new InputException(
          "%s names a proxy by %s://, and Java can use only http:// proxies; name one in https_proxy,"
                  .formatted(variable, scheme)
              + " or put the service's host in NO_PROXY");
    }
    int port = url.group("port") == null ? DEFAULT_PORT : Integer.parseInt(url.group("port"));
    if (port < 1 || port > MAX_PORT) {
      throw new InputException(malformed);
    }
    String user = url.group("user");
    return new HttpProxy(
        variable, url.group("host"), port, user == null ? "" : basic(variable, user));
  }

  private static String basic(String variable, String user) {
    String pair = user.contains(":") ? user : user + ":";
    try {
      // URLDecoder reads forms, in which a plus stands for a space.
      String decoded = URLDecoder.decode(pair.replace("+", "%2B"), UTF_8);
      return "Basic " + Base64.getEncoder().encodeToString(decoded.getBytes(UTF_8));
    } catch (IllegalArgumentException e) {
      throw new InputException(variable + " has a bare % in its user or password; write it as %25");
    }
  }

  /** A NO_PROXY name matches itself and its subdomains. An IP entry matches only addresses. */
  private static boolean covers(String entry, String host) {
    if (host.matches("\\[.*|[0-9.]+")) {
      return inNetwork(entry, host);
    }
    String domain = entry.toLowerCase(Locale.ROOT).replaceAll("^\\.|\\.$", "");
    return host.equals(domain) || host.endsWith("." + domain);
  }

  private static boolean inNetwork(String entry, String host) {
    String[] parts = entry.split("/", 2);
    try {
      Bytes address = address(host);
      Bytes network = address(parts[0]);
      int size = network.length() * Byte.SIZE;
      int prefix = parts.length == 1 ? size : Integer.parseUnsignedInt(parts[1]);
      BigInteger difference =
          new BigInteger(1, address.toArray()).xor(new BigInteger(1, network.toArray()));
      return address.length() == network.length() && difference.bitLength() <= size - prefix;
    } catch (FormatException | NumberFormatException notANetwork) {
      return false;
    }
  }

  /** The 4 or 16 bytes of an IP address. Java would look other text up in DNS. */
  private static Bytes address(String text) throws FormatException {
    Der name = Der.lenient(AltName.parse("IP:" + text.replaceAll("^\\[|]$", "")).encoded());
    return name.content(name.tag());
  }
}
