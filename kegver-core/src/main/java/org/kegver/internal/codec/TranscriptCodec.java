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

/** The DER codec of the protocol's type Transcript, including its RsaProof. */
public final class TranscriptCodec {
  private static final int TICKET = 0;
  private static final int RSA = 1;
  private static final int EC = 2;

  /** A transcript whose encoding is sound. Nothing in it is verified yet. */
  public record Value(
      Bytes parameters, Bytes context, Optional<TicketCodec.Value> ticket, KeyProof proof) {}

  private TranscriptCodec() {}

  /** The version, if the statement is a SEQUENCE that starts with an INTEGER. */
  public static Optional<BigInteger> version(Der statement) {
    try {
      return Optional.of(statement.sequence().next().integer());
    } catch (FormatException none) {
      return Optional.empty();
    }
  }

  public static Value decode(Bytes der) throws FormatException {
    Fields fields = Der.strict(der).sequence().version1();
    Bytes parameters = fields.next().octets(32);
    Bytes context = fields.next().octets(32);
    Optional<Der> tagged = fields.optional(Tag.constructed(TICKET));
    Optional<TicketCodec.Value> ticket =
        tagged.isPresent()
            ? Optional.of(TicketCodec.decode(tagged.orElseThrow().explicit(TICKET)))
            : Optional.empty();
    Der choice = fields.last();
    KeyProof proof =
        choice.tag() == Tag.constructed(EC)
            ? new EcProof(choice.explicit(EC).octets())
            : decodeRsa(choice.explicit(RSA));
    return new Value(parameters, context, ticket, proof);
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

  public static Bytes encode(Value transcript) {
    return sequence(
        integer(1),
        octets(transcript.parameters()),
        octets(transcript.context()),
        transcript
            .ticket()
            .map(ticket -> explicit(TICKET, TicketCodec.encode(ticket)))
            .orElse(Bytes.EMPTY),
        transcript.proof() instanceof RsaProof rsa
            ? explicit(
                RSA,
                sequence(
                    integer(rsa.shareCommitment()), encode(rsa.integers()), encode(rsa.blum())))
            : explicit(EC, octets(transcript.proof().commitment())));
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
