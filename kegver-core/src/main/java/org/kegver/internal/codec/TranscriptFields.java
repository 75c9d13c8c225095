package org.kegver.internal.codec;

import static org.kegver.sibling.format.DerWriter.explicit;
import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.integers;
import static org.kegver.sibling.format.DerWriter.octets;
import static org.kegver.sibling.format.DerWriter.sequence;

import java.math.BigInteger;
import java.util.Optional;
import org.kegver.internal.proof.BlumProof;
import org.kegver.internal.proof.EcProof;
import org.kegver.internal.proof.KeyProof;
import org.kegver.internal.proof.RsaProof;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.Fields;
import org.kegver.sibling.format.Tag;
import org.kegver.sibling.proof.IntegerProof;

/** The protocol's type Transcript, with a sound encoding. Nothing in it is verified yet. */
public record TranscriptFields(
    Bytes parameters, Bytes context, Optional<TicketFields> ticket, KeyProof proof) {
  private static final int TICKET = 0;
  private static final int RSA = 1;
  private static final int EC = 2;

  /** The version, if the statement is a SEQUENCE that starts with an INTEGER. */
  public static Optional<BigInteger> version(Der statement) {
    return FormatException.orEmpty(() -> statement.sequence().next().integer());
  }

  public static TranscriptFields decode(Bytes der) throws FormatException {
    Fields fields = Der.strict(der).sequence().version1();
    Bytes parameters = fields.next().octets(32);
    Bytes context = fields.next().octets(32);
    Optional<Der> tagged = fields.optional(Tag.constructed(TICKET));
    Optional<TicketFields> ticket =
        tagged.isPresent()
            ? Optional.of(TicketFields.decode(tagged.orElseThrow().explicit(TICKET)))
            : Optional.empty();
    Der choice = fields.last();
    KeyProof proof =
        choice.tag() == Tag.constructed(EC)
            ? new EcProof(choice.explicit(EC).octets())
            : decodeRsa(choice.explicit(RSA));
    return new TranscriptFields(parameters, context, ticket, proof);
  }

  private static RsaProof decodeRsa(Der proof) throws FormatException {
    Fields fields = proof.sequence();
    BigInteger shareCommitment = fields.next().integer();
    Fields integers = fields.next().sequence();
    Fields blum = fields.last().sequence();
    return new RsaProof(
        shareCommitment,
        new IntegerProof(
            integers.next().integer(),
            integers.next().integer(),
            integers.next().octets(IntegerProof.CHALLENGE_BYTES),
            integers.next().integers(RsaProof.SHARES),
            integers.next().integers(RsaProof.WITNESSES),
            integers.last().integers(IntegerProof.BLINDERS)),
        new BlumProof(blum.next().octets(BlumProof.CLASS_BYTES), blum.last().octets()));
  }

  public Bytes encoded() {
    return sequence(
        integer(1),
        octets(parameters),
        octets(context),
        ticket.map(ticket -> explicit(TICKET, ticket.encoded())).orElse(Bytes.EMPTY),
        proof instanceof RsaProof rsa
            ? explicit(
                RSA,
                sequence(
                    integer(rsa.shareCommitment()), encode(rsa.integers()), encode(rsa.blum())))
            : explicit(EC, octets(proof.commitment())));
  }

  public static Bytes encode(IntegerProof proof) {
    return sequence(
        integer(proof.witnessCommitment()),
        integer(proof.crossCommitment()),
        octets(proof.challenge()),
        integers(proof.shareResponses()),
        integers(proof.witnessResponses()),
        integers(proof.blinderResponses()));
  }

  public static Bytes encode(BlumProof proof) {
    return sequence(octets(proof.classes()), octets(proof.roots()));
  }
}
