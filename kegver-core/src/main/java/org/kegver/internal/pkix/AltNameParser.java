package org.kegver.internal.pkix;

import static org.kegver.internal.format.DerWriter.element;
import static org.kegver.internal.format.FormatException.require;

import java.net.IDN;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.kegver.internal.Bytes;
import org.kegver.internal.Text;
import org.kegver.internal.format.FormatException;

/** Reads a DNS name, IP address, e-mail address or URI, and tells them apart without a prefix. */
public final class AltNameParser {
  private static final int MAX_LENGTH = 2048;
  private static final int MAX_DOMAIN = 253;

  /** Of these words, only dns is also the scheme of a URI (RFC 4501). */
  private static final Pattern PREFIX =
      Pattern.compile("(?i)(?!DNS://)(DNS|IP|IP Address|email|URI): *(.*)");

  private static final Pattern ADDRESS =
      Pattern.compile("[0-9./]+|\\[.*]|[\\p{XDigit}.]*:[\\p{XDigit}.]*:[\\p{XDigit}.:]*([/%].*)?");
  private static final Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*:.*");
  private static final Pattern LABEL = Pattern.compile("[a-z0-9_]([a-z0-9_-]{0,61}[a-z0-9_])?");
  private static final Pattern MAILBOX = Pattern.compile("[\\w!#$%&'*+/=?^`{|}~.-]{1,64}");

  /** ß, ẞ, ς and the joiners: the JDK's IDNA2003 maps them to another domain than browsers do. */
  private static final Pattern DEVIATION = Pattern.compile("[\\u00df\\u1e9e\\u03c2\\u200c\\u200d]");

  private static final Pattern WITH_PORT = Pattern.compile("(?:[^:/]*|\\[.*]):\\d+(?:/.*)?");

  /** A URI may hold commas and semicolons, but after these the list ends or another name begins. */
  private static final Pattern LIST = Pattern.compile("[,;](?:$|[^,;/=?.:@]*+[.:@])");

  private static final String IS_A_LIST = "it is a list; give each name on its own";

  private AltNameParser() {}

  /** The DER of the GeneralName. OpenSSL's prefixes, such as {@code DNS:}, are accepted too. */
  public static Bytes parse(String text) throws FormatException {
    String name = trim(text);
    require(!name.isEmpty(), "it is empty");
    require(name.length() <= MAX_LENGTH, "it is longer than " + MAX_LENGTH + " characters");
    require(name.codePoints().noneMatch(Text::isControl), "it has a control character");
    require(
        name.indexOf(0xfffd) < 0,
        "it has bytes that are not valid text; check that the terminal uses UTF-8");
    require(!name.matches("(?i).*, *(DNS|IP|email|URI):.*"), IS_A_LIST);
    Matcher prefixed = PREFIX.matcher(name);
    if (prefixed.matches()) {
      String rest = prefixed.group(2);
      return switch (prefixed.group(1).toLowerCase(Locale.ROOT)) {
        case "dns" -> dns(rest);
        case "email" -> email(rest);
        case "uri" -> uri(rest);
        default -> address(rest);
      };
    }
    if (ADDRESS.matcher(name).matches()) {
      return address(name);
    }
    require(
        !WITH_PORT.matcher(name).matches() || name.startsWith("tel:"),
        "a name has no port; leave it out");
    if (SCHEME.matcher(name).matches()) {
      Bytes uri = uri(name);
      // A SPIFFE ID has no comma, so there even a single word after one is another name.
      require(!name.matches("(?i)spiffe:.*,.*"), IS_A_LIST);
      require(
          !name.matches("[^:.]*+\\.[^:]*+:(?!//).*"),
          "a host name has no colon; if this is a URI, write URI: before it");
      return uri;
    }
    return name.contains("@") ? email(name) : dns(name);
  }

  /** As {@link #parse}, where only a DNS name or an IP address can serve. */
  public static Bytes parseHost(String text) throws FormatException {
    Bytes name = parse(text);
    require(
        name.at(0) == AltNames.DNS || name.at(0) == AltNames.IP,
        "it is not a host name or an IP address; give the host alone, as in example.org");
    return name;
  }

  /** Text that was copied from a page or a spreadsheet often ends in a no-break space. */
  static String trim(String text) {
    return text.replace('\u00a0', ' ').replace('\u202f', ' ').strip();
  }

  private static Bytes dns(String name) throws FormatException {
    boolean wildcard = name.startsWith("*.");
    String ascii = wildcard ? "*." + domain(name.substring(2)) : domain(name);
    require(ascii.length() <= MAX_DOMAIN, "it is longer than " + MAX_DOMAIN + " characters");
    return element(AltNames.DNS, Bytes.utf8(ascii));
  }

  /** The name in lower-case ASCII, without a final dot. */
  static String domain(String name) throws FormatException {
    require(!name.contains(","), "it has a comma; give each name on its own");
    require(!name.contains("*"), "a wildcard stands alone at the front, as in *.example.org");
    require(
        !DEVIATION.matcher(name).find(),
        "two standards map its letters to different domains; give the xn-- form of yours");
    String ascii;
    try {
      ascii = IDN.toASCII(name).toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
    } catch (IllegalArgumentException e) {
      throw new FormatException(
          "a label is empty, too long, or has a letter that needs the xn-- form");
    }
    String[] labels = ascii.split("\\.", -1);
    for (String label : labels) {
      require(LABEL.matcher(label).matches(), Text.quote(label) + " cannot be part of a DNS name");
    }
    require(!labels[labels.length - 1].matches("\\d+"), "a DNS name cannot end in a number");
    return ascii;
  }

  private static Bytes email(String name) throws FormatException {
    require(!name.contains(",") && !name.contains(";"), IS_A_LIST);
    int at = name.lastIndexOf('@');
    require(
        at > 0 && MAILBOX.matcher(name.substring(0, at)).matches(),
        "an e-mail address needs 1 to 64 ASCII letters, digits or signs before its @");
    String address = name.substring(0, at + 1) + domain(name.substring(at + 1));
    return element(AltNames.EMAIL, Bytes.utf8(address));
  }

  /** RFC 5280, 7.4: an international host is written as in DNS, and the rest is percent-encoded. */
  private static Bytes uri(String name) throws FormatException {
    require(!LIST.matcher(name).find(), IS_A_LIST);
    try {
      URI uri = new URI(name);
      require(uri.isAbsolute(), "a URI needs a scheme, such as https:");
      String authority = uri.getRawAuthority();
      if (authority != null && authority.chars().anyMatch(c -> c >= 0x80)) {
        int start = uri.getScheme().length() + "://".length() + authority.lastIndexOf('@') + 1;
        String host =
            authority.substring(authority.lastIndexOf('@') + 1).replaceFirst(":\\d*$", "");
        uri =
            new URI(
                name.substring(0, start) + domain(host) + name.substring(start + host.length()));
      }
      return element(AltNames.URI, Bytes.utf8(uri.toASCIIString()));
    } catch (URISyntaxException e) {
      throw new FormatException("it is not a URI: " + e.getReason().toLowerCase(Locale.ROOT));
    }
  }

  private static Bytes address(String name) throws FormatException {
    return element(AltNames.IP, IpAddresses.parse(name.replaceFirst("^\\[(.*)]$", "$1")));
  }
}
