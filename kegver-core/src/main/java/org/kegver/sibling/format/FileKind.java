package org.kegver.sibling.format;

import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;

/**
 * The kinds of file that users supply, so that an error can say what a wrong file is.
 *
 * <p>A kind is known by the tags of its top levels, written as in {@link #outline}.
 */
public enum FileKind {
  REQUEST("a certificate request", "CERTIFICATE REQUEST", "<iss[^t]?><o.?>b"),
  CERTIFICATE("a certificate", "CERTIFICATE", "<0?isssss.*><o.?>b"),
  REVOCATION_LIST("a certificate revocation list", "X509 CRL", "<i?sst.*><o.?>b"),
  PUBLIC_KEY("a public key", "PUBLIC KEY", "<o.?>b|ii"),
  PRIVATE_KEY("a private key", "PRIVATE KEY", "i<o.?>x.*|i{9}.*|ix0?1?"),
  ENCRYPTED_PRIVATE_KEY("a private key under a password", "ENCRYPTED PRIVATE KEY", "<os>x"),
  PKCS7("a PKCS#7 bundle", "PKCS7", "o0"),
  PKCS12("a PKCS#12 key store", "PKCS12", "i<o0>(<.*>)?"),
  PARAMETERS("a set of KEGVER parameters", "KEGVER PARAMETERS", "<iutt.*><.*>"),
  SETUP_STATEMENT("a statement of a joint setup", "KEGVER SETUP STATEMENT", "<ixssiti>x"),
  TICKET_REQUEST("a KEGVER ticket request", "KEGVER TICKET REQUEST", "ixuxxx"),
  TICKET("a KEGVER ticket", "KEGVER TICKET", "<xxti>x"),
  RECEIPT("a KEGVER Receipt", "KEGVER RECEIPT", "ixxft"),
  TRAPDOOR("a KEGVER trapdoor", "KEGVER TRAPDOOR", "ixii<i*>"),
  STATE("the saved state of an unfinished key", "KEGVER STATE", "i<ixuxxx>.*"),
  SHARE("a server's key share", "KEGVER SHARE", "i<iiss>i[01]"),
  SHARED_PUBLIC_KEY("the public part of a shared key", "KEGVER SHARED PUBLIC KEY", "ii<u+><i+>"),
  RESHARING_PLAN("the plan of a resharing", "KEGVER RESHARING PLAN", "i<iiss><s+><s+>i<u+><s*>"),
  RESHARING_RECORD("the record of a resharing", "KEGVER RESHARING RECORD", "i<isssiss><iiss><x+>"),
  BARE_SHARE("a key share without KEGVER's wrapper", "KEGVER BARE SHARE", "(?!)"),
  BARE_SHARED_PUBLIC_KEY(
      "a shared public key without KEGVER's wrapper", "KEGVER BARE SHARED PUBLIC KEY", "(?!)"),
  UNBALANCED_KEY("an unbalanced key, which only decrypts", "KEGVER UNBALANCED KEY", "i<iui>[01]"),
  UNBALANCED_PUBLIC_KEY(
      "an unbalanced public key, which only encrypts", "KEGVER UNBALANCED PUBLIC KEY", "iui"),
  UNKNOWN("a file of a kind that KEGVER does not know", "", "(?!)");

  /** No kind needs more fields than this to be told apart. */
  private static final int OUTLINE_FIELDS = 16;

  private final String description;
  private final String label;
  private final String shape;

  FileKind(String description, String label, String shape) {
    this.description = description;
    this.label = label;
    this.shape = shape;
  }

  /** The kind with its article, such as "a certificate". */
  public String description() {
    return description;
  }

  /** The PEM label that we write. */
  public String label() {
    return label;
  }

  /** The DER as a file of this kind, in the strict form of RFC 7468. */
  public String pem(Bytes der) {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der.toArray());
    return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
  }

  /** The kind's name in JSON, such as "ticket-request". */
  public String code() {
    return Text.code(this);
  }

  static FileKind ofLabel(String label) {
    for (FileKind kind : values()) {
      if (kind.label.equals(label)) {
        return kind;
      }
    }
    if (label.equals("NEW CERTIFICATE REQUEST")) {
      return REQUEST;
    }
    // Some tools prefix the label with a word, such as RSA, EC, OPENSSH, TRUSTED or X509.
    for (FileKind kind : List.of(PRIVATE_KEY, PUBLIC_KEY, CERTIFICATE)) {
      if (label.endsWith(" " + kind.label)) {
        return kind;
      }
    }
    return UNKNOWN;
  }

  /** The kind that the DER has the shape of. */
  public static FileKind ofContent(Bytes der) {
    if (Pkcs7.isSignedData(der)) {
      return PKCS7;
    }
    try {
      String outline = outline(Der.lenient(der), true);
      // The formats in Table 1 of Malkin, Wu and Boneh hold only integers, as PKCS#1 does. They are
      // recognised by the field that counts the integers after it.
      if (outline.matches("i{5,}")) {
        List<Der> fields = Der.lenient(der).items(Tag.SEQUENCE);
        if (countsTheRest(fields, 3)) {
          return BARE_SHARE;
        }
        if (countsTheRest(fields, 4)) {
          return BARE_SHARED_PUBLIC_KEY;
        }
      }
      for (FileKind kind : values()) {
        if (Pattern.matches(kind.shape, outline)) {
          return kind;
        }
      }
      return UNKNOWN;
    } catch (FormatException broken) {
      return UNKNOWN;
    }
  }

  private static boolean countsTheRest(List<Der> fields, int at) {
    int rest = fields.size() - at - 1;
    return rest > 0 && fields.get(at).encoded().equals(DerWriter.integer(rest));
  }

  /** One letter per field of a SEQUENCE. A SEQUENCE directly inside is spelt in angle brackets. */
  private static String outline(Der sequence, boolean top) throws FormatException {
    StringBuilder outline = new StringBuilder();
    Fields fields = sequence.sequence();
    for (int i = 0; i < OUTLINE_FIELDS && fields.hasNext(); i++) {
      Der field = fields.next();
      if (top && field.tag() == Tag.SEQUENCE) {
        outline.append('<').append(outline(field, false)).append('>');
      } else {
        outline.append(letter(field.tag()));
      }
    }
    return outline.toString();
  }

  private static char letter(int tag) {
    return switch (tag) {
      case Tag.BOOLEAN -> 'f';
      case Tag.INTEGER -> 'i';
      case Tag.BIT_STRING -> 'b';
      case Tag.OCTET_STRING -> 'x';
      case Tag.OID -> 'o';
      case Tag.UTF8_STRING -> 'u';
      case Tag.UTC_TIME, Tag.GENERALIZED_TIME -> 't';
      case Tag.SEQUENCE -> 's';
      case 0xa0 -> '0';
      case 0xa1 -> '1';
      default -> '?';
    };
  }
}
