package org.kegver;

import static org.kegver.sibling.format.DerWriter.oid;
import static org.kegver.sibling.format.DerWriter.sequence;
import static org.kegver.sibling.format.DerWriter.setOf;

import java.util.ArrayList;
import java.util.List;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Oids;
import org.kegver.sibling.format.Tag;
import org.kegver.sibling.pkix.Extensions;
import org.kegver.sibling.pkix.Request;

/** Requests with a good transcript for an RSA or P-256 key, and a second key beside it. */
public final class HybridRequests {
  private static final String ALTERNATIVE_KEY = "2.5.29.72";

  /** Where the request has its second key. */
  public enum Place {
    ATTRIBUTE,
    EXTENSION,
    MICROSOFT_EXTENSION
  }

  private HybridRequests() {}

  /** The request in DER, signed again. */
  public static byte[] of(Prover.Result made, Place place) throws FormatException {
    Request request = Request.read(made.request());
    Bytes second = Bytes.of(Seeded.keyPair("EC", 256, "a second key").getPublic().getEncoded());
    List<Bytes> extensions = new ArrayList<>();
    List<Bytes> attributes = new ArrayList<>();
    extensions.add(
        new Extensions.Extension(Oids.SUBJECT_ALT_NAME, false, request.names()).encode());
    if (place == Place.ATTRIBUTE) {
      attributes.add(attribute(ALTERNATIVE_KEY, second));
    } else {
      extensions.add(new Extensions.Extension(ALTERNATIVE_KEY, false, second).encode());
    }
    attributes.add(
        attribute(
            place == Place.MICROSOFT_EXTENSION
                ? Oids.MICROSOFT_EXTENSION_REQUEST
                : Oids.EXTENSION_REQUEST,
            sequence(extensions)));
    attributes.add(
        attribute(Oids.ATTESTATION, request.attestations().get(0).items(Tag.SET).get(0).encoded()));
    List<Bytes> info = new ArrayList<>();
    request
        .signed()
        .contents()
        .items(Tag.SEQUENCE)
        .subList(0, 3)
        .forEach(field -> info.add(field.encoded()));
    info.add(setOf(Tag.constructed(0), attributes));
    return Forger.keyOf(made.keyPair()).sign(sequence(info)).toArray();
  }

  private static Bytes attribute(String type, Bytes value) {
    return sequence(oid(type), setOf(Tag.SET, List.of(value)));
  }
}
