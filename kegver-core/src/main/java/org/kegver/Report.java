package org.kegver;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.setup.Testimony;

/**
 * The outcome of one verification. Immutable; it holds neither the transcript nor the ticket.
 *
 * <p>Unless {@link #isOk}, what it says of the request is only what the request claims. Its texts
 * hold no control characters, but still need escaping in HTML.
 */
public final class Report {
  /** How the seed was fixed. */
  public enum Mode {
    /** By a hash. This does not show that the key is unpredictable. */
    OFFLINE,
    /** By a ticket, with fresh randomness from the CA. */
    ONLINE;

    /** The name in JSON. */
    public String code() {
      return Text.code(this);
    }
  }

  /** What became of a check. */
  public enum Outcome {
    PASSED,
    FAILED,
    /** The request, the policy or the kind of verification does not call for it. */
    NOT_APPLICABLE,
    /** An earlier check failed. */
    NOT_REACHED;

    /** The name in JSON, such as {@code not-reached}. */
    public String code() {
      return Text.code(this);
    }
  }

  /** One check of the protocol's section 8. */
  public static final class Check {
    private final Step step;
    private final Outcome outcome;

    Check(Step step, Outcome outcome) {
      this.step = step;
      this.outcome = outcome;
    }

    /** A stable name, such as {@code request-signature}. */
    public String id() {
      return step.code();
    }

    /** A sentence that is true if the check passes. */
    public String description() {
      return step.description;
    }

    public Outcome outcome() {
      return outcome;
    }

    @Override
    public String toString() {
      return id() + ": " + outcome.code();
    }
  }

  /** A witness that the verifier was given, and that made the parameters with the CA. */
  public static final class Witness {
    private final Testimony testimony;

    private Witness(Testimony testimony) {
      this.testimony = testimony;
    }

    /** The subject of the certificate that the verifier was given, as RFC 4514 writes it. */
    public String name() {
      return testimony.name();
    }

    /** SHA-256 of that certificate, in hexadecimal. */
    public String fingerprint() {
      return testimony.fingerprint();
    }

    /** How many runs it began with this CA. Each lets a cheater bias the modulus a little. */
    public int runs() {
      return testimony.runs();
    }

    public Instant signedAt() {
      return testimony.signedAt();
    }

    @Override
    public String toString() {
      return testimony.summary();
    }
  }

  private final Verdict verdict;
  private final String reason;
  private final List<Check> checks;
  private final List<String> proved;
  private final List<String> notProved;
  private final Instant verifiedAt;
  private final Optional<String> subject;
  private final List<String> names;
  private final Optional<KeyType> keyType;
  private final Optional<String> keyHash;
  private final Optional<String> transcriptHash;
  private final Optional<String> parametersFingerprint;
  private final Optional<Mode> mode;
  private final Optional<Integer> attempt;
  private final Optional<Witness> witness;

  Report(Verdict verdict, String reason, List<Check> checks, VerificationFacts facts) {
    boolean ok = verdict == Verdict.OK;
    this.verdict = verdict;
    this.reason = reason;
    this.checks = checks;
    this.proved = ok ? Assurance.proved(facts) : List.of();
    this.notProved = ok ? Assurance.notProved(facts) : List.of(Assurance.NOTHING);
    this.verifiedAt = facts.time;
    this.subject = facts.request.map(request -> request.subject().text());
    this.names = facts.request.map(request -> AltName.describe(request.names())).orElse(List.of());
    this.keyType = facts.keyType();
    this.keyHash = facts.request.map(request -> request.key().hash().hex());
    this.transcriptHash = facts.transcriptHash.map(Bytes::hex);
    this.parametersFingerprint = facts.transcript.map(transcript -> transcript.parameters().hex());
    this.mode =
        facts.transcript.map(read -> read.ticket().isPresent() ? Mode.ONLINE : Mode.OFFLINE);
    this.attempt = facts.ticket().map(Ticket::attempt);
    this.witness = facts.testimony.map(Witness::new);
  }

  public Verdict verdict() {
    return verdict;
  }

  public boolean isOk() {
    return verdict == Verdict.OK;
  }

  /** Why the verdict is what it is, and what to do about it. */
  public String reason() {
    return reason;
  }

  /** Every check, in the order in which they run. */
  public List<Check> checks() {
    return checks;
  }

  /** What was proved, in plain words. Empty unless {@link #isOk}. */
  public List<String> proved() {
    return proved;
  }

  /** What was not proved, in plain words. */
  public List<String> notProved() {
    return notProved;
  }

  /** The time as of which the request was verified, to the second. */
  public Instant verifiedAt() {
    return verifiedAt;
  }

  /** The request's subject, as RFC 4514 writes it. */
  public Optional<String> subject() {
    return subject;
  }

  /** The alternative names asked for, each with its kind, as in {@code DNS:example.org}. */
  public List<String> names() {
    return names;
  }

  /** Empty if the request is unreadable or its key is of another type. */
  public Optional<KeyType> keyType() {
    return keyType;
  }

  /**
   * SHA-256 of the key's SubjectPublicKeyInfo, in hexadecimal. An EC point is hashed uncompressed
   * and an RSA key as rsaEncryption, however the request wrote them.
   */
  public Optional<String> keyHash() {
    return keyHash;
  }

  /** SHA-256 of the transcript's DER, in hexadecimal. */
  public Optional<String> transcriptHash() {
    return transcriptHash;
  }

  /** The fingerprint of the parameters that the transcript names. */
  public Optional<String> parametersFingerprint() {
    return parametersFingerprint;
  }

  /** Empty if there is no readable transcript. */
  public Optional<Mode> mode() {
    return mode;
  }

  /** The {@link Ticket#attempt}, if there is a ticket. */
  public Optional<Integer> attempt() {
    return attempt;
  }

  /**
   * The witness of the parameters. Empty unless {@link #isOk} and {@link Verifier#withWitnesses}
   * gave one that vouches for them.
   */
  public Optional<Witness> witness() {
    return witness;
  }

  /** What a CA puts into the certificate. Present exactly if {@link #isOk}. */
  public Optional<Receipt> receipt() {
    if (!isOk()) {
      return Optional.empty();
    }
    return Optional.of(
        new Receipt(
            Bytes.fromHex(parametersFingerprint.orElseThrow()),
            Bytes.fromHex(transcriptHash.orElseThrow()),
            mode.orElseThrow() == Mode.ONLINE,
            verifiedAt));
  }

  @Override
  public String toString() {
    return verdict + ": " + reason;
  }
}
