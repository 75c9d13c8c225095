package org.kegver.sibling.format;

import static org.kegver.sibling.base.FormatException.require;

import java.util.ArrayList;
import java.util.List;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

/**
 * Takes the certificates out of a SignedData (RFC 5652, 5.1), with their original bytes. {@link
 * Der} cannot, as Bouncy Castle writes bundles with indefinite lengths and an export may be long.
 * The JDK's reader refuses a whole bundle for one certificate that it dislikes.
 */
public final class Pkcs7 {
  private static final Bytes SIGNED_DATA = DerWriter.oid("1.2.840.113549.1.7.2");

  private final Bytes data;
  private int at;

  private Pkcs7(Bytes data) {
    this.data = data;
  }

  /** Whether the bytes begin like a SignedData. The start of a file is enough to tell. */
  public static boolean isSignedData(Bytes head) {
    if (head.length() < 2 || head.at(0) != Tag.SEQUENCE) {
      return false;
    }
    int start = 2 + Math.max(head.at(1) - 0x80, 0);
    int end = start + SIGNED_DATA.length();
    return end <= head.length() && head.slice(start, end).equals(SIGNED_DATA);
  }

  /** The DER of each certificate; at least one. No signature of the bundle is checked. */
  public static List<Bytes> certificates(Bytes bundle) throws FormatException {
    require(isSignedData(bundle), "the PKCS#7 bundle is damaged, or not one of certificates");
    List<Bytes> certificates;
    try {
      new Pkcs7(bundle).requireOneElement();
      certificates = new Pkcs7(bundle).read();
    } catch (FormatException e) {
      throw new FormatException("the PKCS#7 bundle is malformed: " + e.getMessage());
    }
    require(!certificates.isEmpty(), "the PKCS#7 bundle holds no certificate");
    return certificates;
  }

  /** Refuses trailing data, since a second bundle in the file would be silently ignored. */
  private void requireOneElement() throws FormatException {
    for (skip(); at < data.length(); at++) {
      require(
          data.at(at) == 0 || Character.isWhitespace(data.at(at)), "other bytes follow its end");
    }
  }

  private List<Bytes> read() throws FormatException {
    enter(Tag.SEQUENCE);
    skip(); // contentType
    enter(Tag.constructed(0));
    enter(Tag.SEQUENCE);
    skip(); // version
    skip(); // digestAlgorithms
    skip(); // encapContentInfo
    List<Bytes> certificates = new ArrayList<>();
    if (header().tag() == Tag.constructed(0)) {
      int end = enter(Tag.constructed(0)).end();
      while (end == DerHeader.INDEFINITE ? header().tag() != 0 : at < end) {
        int start = at;
        skip();
        certificates.add(data.slice(start, at));
      }
    }
    return certificates;
  }

  private DerHeader header() throws FormatException {
    return DerHeader.read(data, at, data.length());
  }

  private DerHeader enter(int tag) throws FormatException {
    DerHeader header = header();
    require(header.tag() == tag, "the field at byte " + at + " has the wrong type");
    at = header.contentStart();
    return header;
  }

  /** Skips one element. An element of indefinite length ends at an element with the tag 0. */
  private void skip() throws FormatException {
    int open = 0;
    do {
      DerHeader header = header();
      boolean indefinite = header.end() == DerHeader.INDEFINITE;
      open += indefinite ? 1 : header.tag() == 0 ? -1 : 0;
      at = indefinite ? header.contentStart() : header.end();
    } while (open > 0);
  }
}
