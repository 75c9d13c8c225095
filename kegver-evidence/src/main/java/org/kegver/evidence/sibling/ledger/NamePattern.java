package org.kegver.evidence.sibling.ledger;

import static org.kegver.sibling.base.FormatException.require;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.AltName;

/**
 * A set of names of one kind: {@code **.pay.example.org}, {@code **@pay.example.org}, {@code
 * spiffe://example.org/pay/**}, {@code 10.1.0.0/16}, or one name. No pattern matches a wildcard
 * name.
 *
 * <p>A name is matched as it is encoded and is never normalised, so one that two parsers could read
 * differently does not match. Old ledger rows are judged by this, so it must never match less.
 */
public final class NamePattern {
  private static final String ANY = "**";
  private static final int MAX_DOMAIN = 253;
  private static final int MAX_URI = 2048;
  private static final Pattern LABEL = Pattern.compile("\\w(?:[\\w-]{0,61}\\w)?");

  /** Leaves out quotes, % and !, by which old mail servers route to another domain. */
  private static final Pattern MAILBOX = Pattern.compile("\\w[\\w.+'-]{0,63}");

  /** RFC 3986's unreserved characters, but not dots alone. */
  private static final Pattern SEGMENT = Pattern.compile("(?!\\.+$)[\\w.~-]+");

  private static final Pattern URI_BASE =
      Pattern.compile("([a-z][a-z0-9+.-]*://[a-z0-9_.-]+(?::\\d+)?)(?:/(.*))?");
  private static final Pattern RANGE = Pattern.compile("(?i)((?:IP:)?[\\p{XDigit}.:]+)/(\\d{1,3})");

  private enum Form {
    EXACT,
    BELOW_DOMAIN,
    MAILBOXES,
    BELOW_PATH,
    ADDRESSES
  }

  private final Form form;

  /** The name itself, the domain, the URI's beginning, or the first address. */
  private final AltName base;

  /** How many of an address's last bits are free. */
  private final int freeBits;

  private NamePattern(Form form, AltName base, int freeBits) {
    this.form = form;
    this.base = base;
    this.freeBits = freeBits;
  }

  /** Reads a pattern as a person types it, or as {@link #toString} wrote it. */
  public static NamePattern parse(String text) throws FormatException {
    return FormatException.within(
        "the pattern " + Text.quote(text) + ": ", () -> read(text.strip()));
  }

  /** Reads each text, and keeps each pattern once. */
  public static List<NamePattern> parseAll(List<String> texts) throws FormatException {
    List<NamePattern> patterns = new ArrayList<>();
    for (String text : texts) {
      patterns.add(parse(text));
    }
    return patterns.stream().distinct().toList();
  }

  public static List<String> texts(List<NamePattern> patterns) {
    return patterns.stream().map(NamePattern::toString).toList();
  }

  /** Whether the text can stand in a DNS name as exactly one label. */
  public static boolean isLabel(String text) {
    return LABEL.matcher(text).matches();
  }

  /** Whether the text can stand in a URI's path as exactly one segment. */
  public static boolean isSegment(String text) {
    return SEGMENT.matcher(text).matches();
  }

  private static NamePattern read(String text) throws FormatException {
    String bare = text.replaceFirst("(?i)^(?:DNS:(?=\\*\\*\\.)|email:(?=\\*\\*@))", "");
    if (bare.startsWith(ANY + ".") || bare.startsWith(ANY + "@")) {
      Form form = bare.startsWith(ANY + ".") ? Form.BELOW_DOMAIN : Form.MAILBOXES;
      return new NamePattern(form, plain("DNS:" + bare.substring(ANY.length() + 1)), 0);
    }
    if (text.endsWith("/" + ANY)) {
      AltName base = plain(text.substring(0, text.length() - ANY.length() - 1));
      Matcher parts = URI_BASE.matcher(base.value());
      require(
          parts.matches() && (parts.group(2) == null || areSegments(parts.group(2))),
          "before /** it needs a scheme and a host in lower case, and a path of letters, digits and . _ ~ -");
      return new NamePattern(Form.BELOW_PATH, base, 0);
    }
    Matcher range = RANGE.matcher(text);
    if (range.matches()) {
      AltName first = plain(range.group(1));
      require(first.kind() == AltName.Kind.IP, "a range begins with an IP address");
      int free = bits(first) - Integer.parseInt(range.group(2));
      require(free >= 0, "its prefix is longer than an address");
      require(
          number(first).shiftRight(free).shiftLeft(free).equals(number(first)),
          "its address is not the first of the range");
      return new NamePattern(free == 0 ? Form.EXACT : Form.ADDRESSES, first, free);
    }
    return new NamePattern(Form.EXACT, plain(text), 0);
  }

  private static AltName plain(String text) throws FormatException {
    require(
        !text.contains("*") && !text.startsWith("."),
        "write it like **.example.org, **@example.org or spiffe://example.org/path/**;"
            + " a wildcard name is granted as a name");
    return AltName.parse(text);
  }

  public boolean matches(AltName name) {
    if (name.kind() != kind() || !isAsShown(name)) {
      return false;
    }
    String value = name.value();
    // The value is ASCII here, so no other letter can fold into the domain.
    String lower = value.toLowerCase(Locale.ROOT);
    int own = value.length() - base.value().length() - 1;
    return switch (form) {
      case EXACT -> name.comparable().equals(base.comparable());
      case BELOW_DOMAIN ->
          value.length() <= MAX_DOMAIN
              && lower.endsWith("." + base.value())
              && Arrays.stream(value.substring(0, own).split("\\.", -1))
                  .allMatch(NamePattern::isLabel);
      case MAILBOXES ->
          lower.endsWith("@" + base.value()) && MAILBOX.matcher(value.substring(0, own)).matches();
      case BELOW_PATH ->
          value.length() <= MAX_URI
              && value.startsWith(base.value() + "/")
              && areSegments(value.substring(base.value().length() + 1));
      case ADDRESSES ->
          bits(name) == bits(base)
              && number(name).shiftRight(freeBits).equals(number(base).shiftRight(freeBits));
    };
  }

  /** Whether this matches every name that the other does. */
  public boolean includes(NamePattern other) {
    return equals(other)
        || (other.form == Form.EXACT && matches(other.base))
        || (other.form == form && other.freeBits <= freeBits && matches(other.base));
  }

  /** A quick test of a name's value in lower case, which every name that matches passes. */
  public boolean mayMatch(String value) {
    return form == Form.ADDRESSES
        ? value.matches("[0-9a-f.:]+")
        : value.contains(base.value().toLowerCase(Locale.ROOT));
  }

  public AltName.Kind kind() {
    return form == Form.MAILBOXES ? AltName.Kind.EMAIL : base.kind();
  }

  /** Whether the name's encoding is exactly its value in ASCII, or is an address. */
  private static boolean isAsShown(AltName name) {
    return name.kind() == AltName.Kind.IP
        ? name.encoded().length() >= 2 && name.encoded().at(1) * Byte.SIZE == bits(name)
        : name.value().matches("[!-~]+")
            && AltName.of(name.kind(), Bytes.utf8(name.value())).equals(name);
  }

  private static boolean areSegments(String path) {
    return Arrays.stream(path.split("/", -1)).allMatch(NamePattern::isSegment);
  }

  /** An address follows one byte of tag and one of length. */
  private static int bits(AltName address) {
    return (address.encoded().length() - 2) * Byte.SIZE;
  }

  private static BigInteger number(AltName address) {
    return new BigInteger(1, address.encoded().toArray(), 2, bits(address) / Byte.SIZE);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof NamePattern pattern && toString().equals(pattern.toString());
  }

  @Override
  public int hashCode() {
    return toString().hashCode();
  }

  /** The stored form, with its kind, as in {@code DNS:**.example.org}. */
  @Override
  public String toString() {
    return switch (form) {
      case EXACT -> base.text();
      case BELOW_DOMAIN -> "DNS:" + ANY + "." + base.value();
      case MAILBOXES -> "email:" + ANY + "@" + base.value();
      case BELOW_PATH -> base.text() + "/" + ANY;
      case ADDRESSES -> base.text() + "/" + (bits(base) - freeBits);
    };
  }
}
