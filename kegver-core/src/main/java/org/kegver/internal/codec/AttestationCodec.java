package org.kegver.internal.codec;

import static org.kegver.sibling.base.FormatException.require;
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

/** The DER codec of AttestationBundle, which holds a transcript among other statements. */
public final class AttestationCodec {
  private AttestationCodec() {}

  /**
   * Finds the KEGVER transcript, given each attestation attribute's SET of values.
   *
   * @param strict whether to refuse further fields in other vendors' statements, such as the hint
   *     that earlier drafts of the attribute define
   */
  public static Optional<Der> findTranscript(List<Der> valueSets, boolean strict)
      throws FormatException {
    List<Der> bundles = new ArrayList<>();
    for (Der values : valueSets) {
      bundles.addAll(values.items(Tag.SET));
    }
    require(bundles.size() <= 1, "there is more than one attestation value");
    if (bundles.isEmpty()) {
      return Optional.empty();
    }
    Fields bundle = bundles.get(0).sequence();
    List<Der> attestations = bundle.next().items(Tag.SEQUENCE);
    require(!attestations.isEmpty(), "the list of statements is empty");
    if (bundle.hasNext()) {
      require(!bundle.last().items(Tag.SEQUENCE).isEmpty(), "the list of certificates is empty");
    }
    List<Der> transcripts = new ArrayList<>();
    for (Der attestation : attestations) {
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

  /** A bundle of this one transcript. */
  public static Bytes encode(Bytes transcript) {
    return sequence(sequence(sequence(oid(Oids.TRANSCRIPT), transcript)));
  }
}
