package org.kegver.evidence.sibling.ledger;

import static org.kegver.sibling.base.FormatException.require;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.Names;

/**
 * A name with a token's claims in braces, as in {@code DNS:{kubernetes.io/namespace}.example.org}.
 *
 * <p>A claim fills one whole label or path segment, and its text is never changed to fit. So the
 * name shows which text each claim had, and two different sets of claims cannot give one name.
 */
public final class NameTemplate {
  private static final String SLOT = "{}";
  private static final Pattern CLAIM = Pattern.compile("\\{([^{}\\s]+)}");
  private static final String LABELS = "((\\{}|[a-z0-9_-]+)\\.)*[a-z][a-z0-9-]*";
  private static final Pattern SHAPE =
      Pattern.compile(
          ("DNS:(\\*\\.)?%1$s|email:(\\{}|[a-z0-9_-]+)@%1$s"
                  + "|URI:[a-z][a-z0-9+-]*://%1$s(/(\\{}|[\\w.~-]+))*")
              .formatted(LABELS));

  /** Capitals would collide with small letters, and xn-- could imitate another's label. */
  private static final Pattern LABEL =
      Pattern.compile("(?!xn--)[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?");

  private static final Pattern SEGMENT = Pattern.compile("(?!\\.+$)[\\w.-]{1,253}");

  private final String text;

  /** The text with {@link #SLOT} for each claim. */
  private final String shape;

  private NameTemplate(String text) {
    this.text = text;
    this.shape = CLAIM.matcher(text).replaceAll(SLOT);
  }

  public static NameTemplate parse(String text) throws FormatException {
    NameTemplate template = new NameTemplate(text);
    require(
        text.length() <= 1000 && !text.contains(SLOT) && SHAPE.matcher(template.shape).matches(),
        "a template is DNS:HOST, URI:SCHEME://HOST/PATH or email:USER@HOST, with its host in"
            + " lower case, and each {claim} is one whole label or path segment, but not the last"
            + " label");
    AltName.parse(template.shape.replace(SLOT, "x"));
    return template;
  }

  /** The names that the templates give for these claims, with no subject. */
  public static Names fill(List<String> templates, Map<String, String> claims)
      throws FormatException {
    List<String> names = new ArrayList<>();
    for (String template : templates) {
      names.add(parse(template).fill(claims));
    }
    return Names.parse("", names);
  }

  public List<String> claims() {
    return CLAIM.matcher(text).results().map(found -> found.group(1)).toList();
  }

  /** Whether some claims would make both give one name, or a wildcard and a name under it. */
  public boolean overlaps(NameTemplate other) {
    return scheme().equals(other.scheme())
        && mayBeEqual(labels(), other.labels())
        && mayBeEqual(segments(), other.segments());
  }

  @Override
  public String toString() {
    return text;
  }

  private String fill(Map<String, String> values) throws FormatException {
    StringBuilder name = new StringBuilder();
    int from = 0;
    for (String claim : claims()) {
      int slot = shape.indexOf(SLOT, from);
      boolean inPath = slot > pathStart();
      String value = values.getOrDefault(claim, "");
      require(
          (inPath ? SEGMENT : LABEL).matcher(value).matches(),
          "the claim %s is missing, or is not one %s"
              .formatted(Text.quote(claim), inPath ? "path segment" : "DNS label in lower case"));
      name.append(shape, from, slot).append(value);
      from = slot + SLOT.length();
    }
    return name + shape.substring(from);
  }

  /** All that stands before the first label, such as {@code DNS:} or {@code URI:spiffe://}. */
  private String scheme() {
    int slashes = shape.indexOf("://");
    return shape.substring(0, slashes < 0 ? shape.indexOf(':') + 1 : slashes + "://".length());
  }

  private int pathStart() {
    int slash = shape.indexOf('/', scheme().length());
    return slash < 0 ? shape.length() : slash;
  }

  private List<String> labels() {
    return List.of(
        shape.substring(scheme().length(), pathStart()).replace("*", SLOT).split("[.@]"));
  }

  private List<String> segments() {
    return List.of(shape.substring(pathStart()).split("/"));
  }

  private static boolean mayBeEqual(List<String> some, List<String> others) {
    return some.size() == others.size()
        && IntStream.range(0, some.size())
            .allMatch(
                i ->
                    some.get(i).equals(others.get(i))
                        || some.get(i).equals(SLOT)
                        || others.get(i).equals(SLOT));
  }
}
