package org.kegver;

import static org.kegver.Inputs.require;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.KeyPair;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.internal.codec.StateFields;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.DistinguishedName;
import org.kegver.sibling.pkix.PrivateKeys;

/**
 * Makes a key jointly with a CA, and a certificate request that proves it. Immutable.
 *
 * <p>{@link #proveOffline} needs nothing from the CA but its parameters. {@link #commit} begins the
 * online mode, which alone protects against a bad random generator.
 */
public final class Prover {
  /** With the largest transcript, this keeps a request within the protocol's 256 KiB. */
  private static final int MAX_NAMES_BYTES = 128 << 10;

  private final Parameters parameters;
  private final KeyType keyType;
  private final Bytes subject;
  private final Bytes names;
  private final Clock clock;
  private final SecureRandom random;

  private Prover(
      Parameters parameters,
      KeyType keyType,
      Bytes subject,
      Bytes names,
      Clock clock,
      SecureRandom random) {
    this.parameters = parameters;
    this.keyType = keyType;
    this.subject = subject;
    this.names = names;
    this.clock = clock;
    this.random = random;
  }

  /**
   * A prover of RSA-2048 keys with no subject and no names. It first checks the parameters' setup
   * proof, on which the key's secrecy rests; that takes about a second, once for each instance.
   *
   * @throws InputException if the setup proof is false
   */
  public static Prover of(Parameters parameters) {
    parameters.checkSetupProof();
    return ofChecked(parameters);
  }

  /** Skips the setup proof, which must have passed. CheckedParameters calls this by reflection. */
  static Prover ofChecked(Parameters parameters) {
    return new Prover(
        parameters,
        KeyType.RSA_2048,
        DerWriter.sequence(),
        Bytes.EMPTY,
        Clock.systemUTC(),
        new SecureRandom());
  }

  public Prover withKeyType(KeyType type) {
    return new Prover(parameters, type, subject, names, clock, random);
  }

  /**
   * Sets the subject, written as in RFC 4514 ({@code CN=a,O=b}) or OpenSSL ({@code /O=b/CN=a}).
   *
   * @throws InputException if it is neither
   */
  public Prover withSubject(String text) {
    Bytes parsed = FormatException.asInput(() -> DistinguishedName.parse(text)).encoded();
    return new Prover(parameters, keyType, parsed, names, clock, random);
  }

  /**
   * Sets the subject's alternative names: DNS names, IP addresses, e-mail addresses and URIs.
   *
   * @throws InputException if one is none of these
   */
  public Prover withNames(String... texts) {
    Bytes parsed =
        AltName.encode(
            Arrays.stream(texts)
                .map(text -> FormatException.asInput(() -> AltName.parse(text)))
                .toList());
    require(parsed.length() <= MAX_NAMES_BYTES, "the names take more than 128 KiB");
    return new Prover(parameters, keyType, subject, parsed, clock, random);
  }

  public Prover withClock(Clock source) {
    return new Prover(parameters, keyType, subject, names, source, random);
  }

  public Prover withRandom(SecureRandom source) {
    return new Prover(parameters, keyType, subject, names, clock, source);
  }

  /**
   * Makes a key and its request with no help from the CA. The request shows that the key is well
   * formed and made for this CA and these names, but not that it is unpredictable.
   *
   * @throws InputException if the parameters are not valid now
   */
  public Result proveOffline() {
    Optional<Result> result;
    do {
      result = newShare(Report.Mode.OFFLINE).finish(Optional.empty());
    } while (result.isEmpty());
    return result.orElseThrow();
  }

  /**
   * Commits to a new share, which then waits for the CA's ticket.
   *
   * @throws InputException if the parameters are not valid now
   */
  public Pending commit() {
    return new Pending(newShare(Report.Mode.ONLINE), null);
  }

  /**
   * Takes up a share from {@link Pending#save}. Its key type, subject and names are those saved.
   *
   * @param password null if the state has none
   * @param record the one durable record that belongs to this state
   * @throws InputException if the state cannot be read or is for other parameters
   */
  public Pending resume(byte[] stateFile, char @Nullable [] password, SeedRecord record) {
    StateFields state =
        Inputs.readFile(stateFile, FileKind.STATE, der -> StateFields.decode(der.encoded()));
    return new Pending(
        CommittedShare.restore(parameters, state, password, clock, random),
        Objects.requireNonNull(record));
  }

  private CommittedShare newShare(Report.Mode mode) {
    return CommittedShare.create(parameters, mode, keyType, subject, names, clock, random);
  }

  /**
   * Durably records which seed a saved share was used with. Two keys from one share reveal each
   * other, so the record must survive a crash, and all copies of the state must use the same one.
   */
  public interface SeedRecord {
    /**
     * Stores the identifier if none is stored, and returns only once it is durable.
     *
     * @return whether the stored identifier is this one
     */
    boolean claim(String seedId) throws IOException;
  }

  /**
   * A committed share that awaits its ticket. It is as secret as the key, and accepts only one
   * ticket.
   */
  public static final class Pending {
    private final CommittedShare share;

    /** Null for a new share, which has no saved copy and so needs no durable record. */
    private final @Nullable SeedRecord record;

    private @Nullable String seedId;
    private boolean saved;

    private Pending(CommittedShare share, @Nullable SeedRecord record) {
      this.share = share;
      this.record = record;
    }

    /** What to send to the CA. */
    public Ticket.Request ticketRequest() {
      return share.request();
    }

    /**
     * Hands the share over as PEM, to be stored like a private key. From then on only {@link
     * Prover#resume} can finish it.
     *
     * @param password null to leave the state unencrypted
     */
    public synchronized String save(char @Nullable [] password) {
      // A resumed share may already have been used with a seed, which a second copy would not know.
      if (saved || record != null || seedId != null) {
        throw new IllegalStateException("this share is already saved or has met its ticket");
      }
      Bytes state = share.encode(password);
      saved = true;
      return FileKind.STATE.pem(state);
    }

    /**
     * Makes the key and its request. The same ticket again gives the same key.
     *
     * @throws InputException if the ticket is not the CA's answer to this share, if the share has
     *     met another ticket, or if it gives no key and the user must begin again
     * @throws UncheckedIOException if the seed cannot be recorded
     */
    public synchronized Result finish(Ticket ticket) {
      if (saved) {
        throw new IllegalStateException("this share was saved; finish it through Prover.resume");
      }
      share.check(ticket);
      String id = ticket.body().sha256().hex();
      try {
        require(
            (seedId == null || seedId.equals(id)) && (record == null || record.claim(id)),
            "this share has met another ticket, and a second key from it would expose both;"
                + " finish with the first ticket, or begin again with a new share");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      seedId = id;
      return share
          .finish(Optional.of(ticket))
          .orElseThrow(
              () ->
                  new InputException(
                      "by rare chance this ticket gives no key; begin again with a new share"));
    }
  }

  /** A new key and its request, which has already passed verification. */
  public static final class Result {
    private final KeyPair keyPair;
    private final Bytes request;
    private final Report report;
    private final SecureRandom random;

    Result(KeyPair keyPair, Bytes request, Report report, SecureRandom random) {
      this.keyPair = keyPair;
      this.request = request;
      this.report = report;
      this.random = random;
    }

    public KeyPair keyPair() {
      return keyPair;
    }

    /** The PKCS#10 request, in DER. Keep it confidential, because it contains any ticket. */
    public byte[] request() {
      return request.toArray();
    }

    public String requestPem() {
      return FileKind.REQUEST.pem(request);
    }

    /** The report that a verifier will produce, provided that the ticket is still current. */
    public Report report() {
      return report;
    }

    /** The private key as PKCS#8, not encrypted. */
    public String privateKeyPem() {
      return PrivateKeys.pem(keyPair.getPrivate(), null, random);
    }

    /** The private key as PKCS#8 under a password: PBES2 with PBKDF2-HMAC-SHA256 and AES-256. */
    public String privateKeyPem(char[] password) {
      require(password.length > 0, "the password is empty");
      return PrivateKeys.pem(keyPair.getPrivate(), password, random);
    }
  }
}
