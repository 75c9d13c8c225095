package org.kegver;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.kegver.internal.codec.TranscriptFields;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.setup.Testimony;

/** What one verification has read so far. A {@link Report} copies it, and is immutable. */
final class VerificationFacts {
  Instant time;
  Optional<Request> request = Optional.empty();
  Optional<Bytes> transcriptHash = Optional.empty();
  Optional<TranscriptFields> transcript = Optional.empty();
  Optional<Parameters> parameters = Optional.empty();
  List<String> provedOfCertificate = List.of();
  List<String> notProvedOfCertificate = List.of();
  Optional<Testimony> testimony = Optional.empty();

  /** Why no pinned witness vouches for the parameters of an EC key, which passes all the same. */
  Optional<String> notWitnessed = Optional.empty();

  VerificationFacts(Instant time) {
    this.time = time;
  }

  Optional<KeyType> keyType() {
    return request.flatMap(read -> KeyType.ofKey(read.key()));
  }

  Optional<Ticket> ticket() {
    return transcript.flatMap(TranscriptFields::ticket).map(Ticket::new);
  }
}
