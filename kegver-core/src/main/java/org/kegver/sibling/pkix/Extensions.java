package org.kegver.sibling.pkix;

import static org.kegver.sibling.base.FormatException.require;
import static org.kegver.sibling.format.DerWriter.bool;
import static org.kegver.sibling.format.DerWriter.octets;
import static org.kegver.sibling.format.DerWriter.oid;
import static org.kegver.sibling.format.DerWriter.sequence;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.Fields;
import org.kegver.sibling.format.Oids;
import org.kegver.sibling.format.Tag;

/** The ASN.1 type Extensions, of a request or a certificate. */
public record Extensions(List<Extension> all) {
  static final Extensions NONE = new Extensions(List.of());

  /** One extension, with the content of its extnValue. */
  public record Extension(String type, boolean critical, Bytes value) {
    public Bytes encode() {
      return sequence(oid(type), critical ? bool(true) : Bytes.EMPTY, octets(value));
    }
  }

  public Extensions {
    all = List.copyOf(all);
  }

  /** The subjectAltName, which is critical if the subject is empty (RFC 5280, 4.2.1.6). */
  static Extension altNames(Bytes subject, Bytes names) {
    return new Extension(Oids.SUBJECT_ALT_NAME, subject.equals(sequence()), names);
  }

  static Extensions decode(Der list) throws FormatException {
    List<Extension> all = new ArrayList<>();
    for (Der extension : list.items(Tag.SEQUENCE)) {
      Fields fields = extension.sequence();
      String type = fields.next().oid();
      Optional<Der> flag = fields.optional(Tag.BOOLEAN);
      boolean critical = flag.isPresent() && flag.orElseThrow().bool();
      all.add(new Extension(type, critical, fields.last().octets()));
    }
    return new Extensions(all);
  }

  /** The item {@code names} of section 5: the subjectAltName's value, or empty. */
  public Bytes names() throws FormatException {
    return atMostOne(Oids.SUBJECT_ALT_NAME, "subjectAltName").orElse(Bytes.EMPTY);
  }

  public boolean has(String type) {
    return all.stream().anyMatch(extension -> extension.type().equals(type));
  }

  public Optional<Bytes> receipt() throws FormatException {
    return atMostOne(Oids.RECEIPT, "Receipt");
  }

  /** Whether basicConstraints lets the key sign certificates (RFC 5280, 4.2.1.9). */
  public boolean isCa() throws FormatException {
    Optional<Bytes> value = atMostOne(Oids.BASIC_CONSTRAINTS, "basicConstraints");
    if (value.isEmpty()) {
      return false;
    }
    Optional<Der> flag = Der.lenient(value.orElseThrow()).sequence().optional(Tag.BOOLEAN);
    return flag.isPresent() && flag.orElseThrow().bool();
  }

  private Optional<Bytes> atMostOne(String type, String name) throws FormatException {
    List<Bytes> values =
        all.stream()
            .filter(extension -> extension.type().equals(type))
            .map(Extension::value)
            .toList();
    require(values.size() <= 1, "it has more than one " + name + " extension");
    return values.stream().findFirst();
  }
}
