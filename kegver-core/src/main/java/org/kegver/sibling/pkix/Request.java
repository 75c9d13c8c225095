package org.kegver.sibling.pkix;

import static org.kegver.sibling.base.FormatException.require;
import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.oid;
import static org.kegver.sibling.format.DerWriter.sequence;
import static org.kegver.sibling.format.DerWriter.setOf;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Armor;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.Fields;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.Oids;
import org.kegver.sibling.format.Tag;
import org.kegver.sibling.format.UserFile;

/**
 * A PKCS#10 request, parsed only as far as is needed to rule out {@code malformed-request}.
 *
 * @param names the value of the requested subjectAltName extension, or empty
 * @param attributeTypes the object identifier of each attribute
 * @param extensions those that it asks for
 * @param attestations the SET of values of each attestation attribute, not yet looked into
 */
public record Request(
    Bytes encoded,
    Signed signed,
    DistinguishedName subject,
    SubjectKey key,
    Bytes names,
    List<String> attributeTypes,
    Extensions extensions,
    List<Der> attestations) {
  private static final int ATTRIBUTES = Tag.constructed(0);

  /** As {@link #read}, for a caller that leaves it to the verifier to say what is wrong. */
  public static Optional<Request> tryRead(byte[] file) {
    return FormatException.orEmpty(() -> read(file));
  }

  /** Reads a request from a file in any form. */
  public static Request read(byte[] file) throws FormatException {
    Bytes der = UserFile.read(file).one(FileKind.REQUEST);
    Armor.refuseHiddenRequest(file, der);
    return FormatException.within("the request is malformed: ", () -> decode(der));
  }

  private static Request decode(Bytes der) throws FormatException {
    Signed signed = Signed.decode(Der.lenient(der));
    Fields info = signed.contents().sequence();
    info.next().integer("its PKCS#10 version field", 0, 0);
    DistinguishedName subject = DistinguishedName.decode(info.next());
    SubjectKey key = SubjectKey.decode(info.next());

    List<Der> extensionRequests = new ArrayList<>();
    List<String> types = new ArrayList<>();
    List<Der> attestations = new ArrayList<>();
    for (Der attribute : info.hasNext() ? info.last().items(ATTRIBUTES) : List.<Der>of()) {
      Fields fields = attribute.sequence();
      String type = fields.next().oid();
      types.add(type);
      Der values = fields.last();
      require(values.tag() == Tag.SET, "an attribute's values are not a SET");
      if (type.equals(Oids.EXTENSION_REQUEST) || type.equals(Oids.MICROSOFT_EXTENSION_REQUEST)) {
        extensionRequests.addAll(values.items(Tag.SET));
      } else if (type.equals(Oids.ATTESTATION)) {
        attestations.add(values);
      }
    }
    require(extensionRequests.size() <= 1, "it has more than one list of requested extensions");
    Extensions extensions =
        extensionRequests.isEmpty() ? Extensions.NONE : Extensions.decode(extensionRequests.get(0));
    require(extensions.receipt().isEmpty(), "it asks for a Receipt, which only a CA may write");
    return new Request(
        der,
        signed,
        subject,
        key,
        extensions.names(),
        List.copyOf(types),
        extensions,
        List.copyOf(attestations));
  }

  /**
   * Whether the request is hybrid, with a second key that no transcript covers. EJBCA takes that
   * key from an attribute, and a profile that allows it would copy it from the extensions.
   */
  public boolean hasAlternativeKey() {
    return attributeTypes.contains(Oids.ALTERNATIVE_KEY) || extensions.has(Oids.ALTERNATIVE_KEY);
  }

  /** Our statement in the attestation attribute, if there is one. */
  public Optional<Der> transcript() throws FormatException {
    return transcript(false);
  }

  /**
   * As {@link #transcript()}. The attribute's value is an AttestationBundle.
   *
   * @param strict whether to refuse further fields in other vendors' statements, such as the hint
   *     that earlier drafts of the attribute define
   */
  public Optional<Der> transcript(boolean strict) throws FormatException {
    List<Der> bundles = new ArrayList<>();
    for (Der values : attestations) {
      bundles.addAll(values.items(Tag.SET));
    }
    require(bundles.size() <= 1, "there is more than one attestation value");
    if (bundles.isEmpty()) {
      return Optional.empty();
    }
    Fields bundle = bundles.get(0).sequence();
    List<Der> statements = bundle.next().items(Tag.SEQUENCE);
    require(!statements.isEmpty(), "the list of statements is empty");
    if (bundle.hasNext()) {
      require(!bundle.last().items(Tag.SEQUENCE).isEmpty(), "the list of certificates is empty");
    }
    List<Der> transcripts = new ArrayList<>();
    for (Der attestation : statements) {
      Fields fields = attestation.sequence();
      String type = fields.next().oid();
      Der statement = fields.next();
      if (type.equals(Oids.TRANSCRIPT)) {
        transcripts.add(statement);
      } else {
        while (!strict && fields.hasNext()) {
          fields.next();
        }
      }
      fields.end();
    }
    require(transcripts.size() <= 1, "there is more than one transcript");
    return transcripts.stream().findFirst();
  }

  public static Bytes write(
      SigningKey key, Bytes subject, Bytes names, Optional<Bytes> transcript) {
    return key.sign(contents(key.publicKeyInfo(), subject, names, transcript));
  }

  /** The part of a request that is signed. */
  public static Bytes contents(
      Bytes publicKeyInfo, Bytes subject, Bytes names, Optional<Bytes> transcript) {
    List<Bytes> attributes = new ArrayList<>();
    if (!names.isEmpty()) {
      Bytes extension = Extensions.altNames(subject, names).encode();
      attributes.add(attribute(Oids.EXTENSION_REQUEST, sequence(extension)));
    }
    if (transcript.isPresent()) {
      Bytes statement = sequence(oid(Oids.TRANSCRIPT), transcript.orElseThrow());
      attributes.add(attribute(Oids.ATTESTATION, sequence(sequence(statement))));
    }
    return sequence(integer(0), subject, publicKeyInfo, setOf(ATTRIBUTES, attributes));
  }

  private static Bytes attribute(String type, Bytes value) {
    return sequence(oid(type), setOf(Tag.SET, List.of(value)));
  }
}
