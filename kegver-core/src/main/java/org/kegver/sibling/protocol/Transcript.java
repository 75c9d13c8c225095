package org.kegver.sibling.protocol;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.kegver.Ticket;
import org.kegver.internal.codec.TranscriptFields;
import org.kegver.internal.proof.RsaProof;
import org.kegver.internal.proof.Seed;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Request;

/** The unverified transcript in a request. Only the verifier can say whether it is valid. */
public final class Transcript {
  private final Bytes der;
  private final TranscriptFields value;

  private Transcript(Bytes der) throws FormatException {
    this.der = der;
    this.value = TranscriptFields.decode(der);
  }

  /** Empty if the request has no readable transcript. The verifier's report says why. */
  public static Optional<Transcript> of(Request request) {
    return FormatException.orEmpty(request::transcript)
        .flatMap(statement -> statement)
        .flatMap(statement -> FormatException.orEmpty(() -> new Transcript(statement.encoded())));
  }

  public Optional<Ticket> ticket() {
    return value.ticket().map(ticket -> Ticket.read(ticket.encoded().toArray()));
  }

  /** The CA's randomness in the ticket, which is confidential. */
  public Optional<Bytes> nonce() {
    return value.ticket().map(ticket -> ticket.body().nonce());
  }

  public Bytes context() {
    return value.context();
  }

  public Bytes commitment() {
    return value.proof().commitment();
  }

  /** The seed of the key, which is confidential. */
  public Bytes seed() {
    return Seed.seed(
        Seed.binding(context(), commitment()),
        value.ticket().map(ticket -> ticket.body().encoded()).orElse(Bytes.EMPTY));
  }

  public int length() {
    return der.length();
  }

  /** The length of each part, in order, by what the part is. */
  public Map<String, Integer> partLengths() {
    Map<String, Integer> parts = new LinkedHashMap<>();
    value.ticket().ifPresent(ticket -> parts.put("the CA's ticket", ticket.encoded().length()));
    parts.put("the commitment to the user's share", commitment().length());
    if (value.proof() instanceof RsaProof rsa) {
      parts.put(
          "proof that share and seed decide the key",
          TranscriptFields.encode(rsa.integers()).length());
      parts.put("proof of two prime factors", TranscriptFields.encode(rsa.blum()).length());
    }
    return parts;
  }
}
