package org.kegver;

import static org.kegver.Inputs.require;

import java.io.IOException;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.kegver.internal.codec.TicketFields;
import org.kegver.internal.codec.TicketRequestFields;
import org.kegver.internal.proof.TicketKey;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.DistinguishedName;
import org.kegver.sibling.proof.FramedHash;

/**
 * The CA's signed, fresh randomness for one committed share. Keep it confidential: anyone who has
 * it and can predict the user's random generator can compute the key.
 */
public final class Ticket {
  private final TicketFields value;

  Ticket(TicketFields value) {
    this.value = value;
  }

  /**
   * Reads a ticket from the contents of a file. Its signature is checked when it is used.
   *
   * @throws InputException if it cannot be read
   */
  public static Ticket read(byte[] file) {
    return new Ticket(Inputs.readFile(file, FileKind.TICKET, TicketFields::decode));
  }

  /** The {@link Request#binding} that this ticket answers. */
  public String binding() {
    return value.body().binding().hex();
  }

  public Instant issuedAt() {
    return value.body().issuedAt();
  }

  /** This ticket's number since the requester's last certificate, from 1; 0 if not counted. */
  public int attempt() {
    return value.body().attempt();
  }

  /** Whether the CA of these parameters signed this ticket. */
  public boolean isSignedFor(Parameters parameters) {
    return TicketKey.verify(parameters.ticketKey(), body(), value.signature());
  }

  public String pem() {
    return FileKind.TICKET.pem(value.encoded());
  }

  TicketFields value() {
    return value;
  }

  /** The DER that the CA signs and the seed hashes. */
  Bytes body() {
    return value.body().encoded();
  }

  /** A user's commitment to a share, and the names that the key is for. It holds no secret. */
  public static final class Request {
    private final TicketRequestFields value;
    private final KeyType keyType;
    private final String subject;

    Request(TicketRequestFields value) {
      this.value = value;
      this.keyType = KeyType.of(value.keyType());
      require(keyType.code().equals(value.keyType()), "its key type is not in lower case");
      this.subject =
          FormatException.asInput(
              "its subject is malformed: ",
              () -> DistinguishedName.decode(Der.lenient(value.subject())).text());
    }

    /**
     * Reads a ticket request from the contents of a file.
     *
     * @throws InputException if it cannot be read
     */
    public static Request read(byte[] file) {
      return new Request(
          Inputs.readFile(file, FileKind.TICKET_REQUEST, TicketRequestFields::decode));
    }

    public String parametersFingerprint() {
      return value.parameters().hex();
    }

    public KeyType keyType() {
      return keyType;
    }

    /** As {@link Report#subject}. */
    public String subject() {
      return subject;
    }

    /** As {@link Report#names}. */
    public List<String> names() {
      return AltName.describe(value.names());
    }

    /** The hash of this whole request, in hexadecimal. A CA must answer each binding only once. */
    public String binding() {
      return value.binding().hex();
    }

    public String pem() {
      return FileKind.TICKET_REQUEST.pem(value.encoded());
    }

    TicketRequestFields value() {
      return value;
    }

    /** Requires the commitment's canonical encoding, so that one share has only one binding. */
    private boolean hasCommitmentFor(Parameters parameters) {
      Bytes commitment = value.commitment();
      if (!keyType.isRsa()) {
        return keyType.curve().decodeCompressed(commitment).isPresent();
      }
      BigInteger integer =
          commitment.isEmpty() ? BigInteger.ZERO : new BigInteger(commitment.toArray());
      return parameters.group().isInRange(integer) && FramedHash.item(integer).equals(commitment);
    }
  }

  /** A CA's durable store of the bindings for which it has issued tickets. */
  public interface Bindings {
    /**
     * Stores the binding unless it is there, in one atomic step, and returns only once it is
     * durable.
     *
     * @return whether it was new
     */
    boolean add(String binding) throws IOException;
  }

  /** The CA's side of the online mode. It is immutable, and thread-safe if its Bindings are. */
  public static final class Issuer {
    private final Parameters parameters;
    private final TicketKey key;
    private final Clock clock;
    private final SecureRandom random;

    private Issuer(Parameters parameters, TicketKey key, Clock clock, SecureRandom random) {
      this.parameters = parameters;
      this.key = key;
      this.clock = clock;
      this.random = random;
    }

    /**
     * An issuer with the key from {@link Parameters.Created#ticketKeyPem}.
     *
     * @throws InputException if the key cannot be read or belongs to other parameters
     */
    public static Issuer of(Parameters parameters, byte[] ticketKeyFile) {
      TicketKey key =
          FormatException.asInput(
              () -> TicketKey.decode(UserFile.read(ticketKeyFile).one(FileKind.PRIVATE_KEY)));
      require(
          key.publicKey().equals(parameters.ticketKey()),
          "this is not the ticket key of these parameters");
      return new Issuer(parameters, key, Clock.systemUTC(), new SecureRandom());
    }

    public Issuer withClock(Clock source) {
      return new Issuer(parameters, key, source, random);
    }

    public Issuer withRandom(SecureRandom source) {
      return new Issuer(parameters, key, clock, source);
    }

    /**
     * Answers a request, after storing its binding.
     *
     * @param attempt see {@link Ticket#attempt}
     * @return empty if the binding was seen before; the user must then begin with a new share
     * @throws InputException if the request is not for these parameters, or they are not valid now
     * @throws IOException if the binding cannot be stored
     */
    public Optional<Ticket> issue(Request request, int attempt, Bindings answered)
        throws IOException {
      require(attempt >= 0, "the attempt is negative");
      require(
          request.value.parameters().equals(parameters.id()),
          "the ticket request is for other parameters, " + request.parametersFingerprint());
      require(request.hasCommitmentFor(parameters), "the ticket request's commitment is malformed");
      Instant now = clock.instant().truncatedTo(ChronoUnit.SECONDS);
      parameters.requireValidAt(now);
      if (!answered.add(request.binding())) {
        return Optional.empty();
      }
      byte[] nonce = new byte[TicketFields.NONCE_BYTES];
      random.nextBytes(nonce);
      TicketFields.Body body =
          new TicketFields.Body(request.value.binding(), Bytes.of(nonce), now, attempt);
      return Optional.of(new Ticket(new TicketFields(body, key.sign(body.encoded()))));
    }
  }
}
