package org.kegver;

import static org.kegver.Inputs.require;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kegver.internal.codec.ParametersFields;
import org.kegver.internal.codec.TrapdoorFields;
import org.kegver.internal.primes.SafePrimes;
import org.kegver.internal.proof.SetupProof;
import org.kegver.internal.proof.TicketKey;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.proof.FramedHash;
import org.kegver.sibling.proof.FujisakiOkamoto;
import org.kegver.sibling.proof.HedgedRandom;
import org.kegver.sibling.proof.ProofException;
import org.kegver.sibling.proof.Trapdoor;

/**
 * What a CA publishes once, and every transcript is made for. Immutable.
 *
 * <p>Every instance has passed the checks that a verifier needs. The slower check of the setup
 * proof protects the user's privacy, and {@link Prover#of} makes it.
 */
public final class Parameters {
  private final ParametersFields value;
  private final Bytes der;
  private final Bytes fingerprint;

  private final FujisakiOkamoto group;

  /** Caches a passed setup proof. Section 4 allows this, since the result never changes. */
  private volatile boolean setupProofPassed;

  private Parameters(Parameters same, FujisakiOkamoto group) {
    this.value = same.value;
    this.der = same.der;
    this.fingerprint = same.fingerprint;
    this.group = group;
    this.setupProofPassed = same.setupProofPassed;
  }

  private Parameters(ParametersFields value) {
    try {
      value.body().group().check();
    } catch (ProofException e) {
      throw new InputException("the parameters cannot be trusted: " + e.getMessage());
    }
    this.value = value;
    this.der = value.encoded();
    this.fingerprint = der.sha256();
    this.group = value.body().group();
  }

  /**
   * Reads parameters from the contents of a file, in PEM, DER or base64.
   *
   * @throws InputException if they cannot be read or fail their checks
   */
  public static Parameters read(byte[] file) {
    return new Parameters(
        Inputs.readFile(file, FileKind.PARAMETERS, der -> ParametersFields.decode(der.encoded())));
  }

  /** Begins the setup of new parameters for the CA of this name. */
  public static Setup setup(String name) {
    return new Setup(name);
  }

  /**
   * Returns these parameters with their trapdoor, which makes RSA verification faster and changes
   * no verdict. Keep the result as secret as the trapdoor, although none of its methods exposes it.
   *
   * @throws InputException if the file cannot be read, or is not the trapdoor of these parameters
   */
  public Parameters withTrapdoor(byte[] trapdoorFile) {
    TrapdoorFields stored =
        Inputs.readFile(
            trapdoorFile, FileKind.TRAPDOOR, read -> TrapdoorFields.decode(read.encoded()));
    require(
        stored.parameters().equals(fingerprint),
        "this is the trapdoor of other parameters, " + stored.parameters().hex());
    try {
      return new Parameters(this, group.withTrapdoor(stored.trapdoor(), new SecureRandom()));
    } catch (ProofException e) {
      throw new InputException("the trapdoor is damaged: " + e.getMessage());
    }
  }

  /** Whether this instance came from {@link #withTrapdoor}. */
  public boolean hasTrapdoor() {
    return group.hasTrapdoor();
  }

  /** The CA's name, as the CA chose it. It may hold any character, and proves nothing. */
  public String name() {
    return value.body().name();
  }

  public Instant notBefore() {
    return value.body().notBefore();
  }

  /** The last second at which a transcript for these parameters is accepted. */
  public Instant notAfter() {
    return value.body().notAfter();
  }

  /** About how many primes a window holds. */
  public int windowFactor() {
    return value.body().windowFactor();
  }

  /** The size of the commitment group's modulus. */
  public int groupBits() {
    return group().modulus().bitLength();
  }

  /** SHA-256 of the DER, in lower-case hexadecimal. */
  public String fingerprint() {
    return fingerprint.hex();
  }

  public String pem() {
    return FileKind.PARAMETERS.pem(der);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Parameters that && fingerprint.equals(that.fingerprint);
  }

  @Override
  public int hashCode() {
    return fingerprint.hashCode();
  }

  @Override
  public String toString() {
    return "Parameters[" + Text.quote(name()) + ", " + fingerprint() + "]";
  }

  Bytes id() {
    return fingerprint;
  }

  FujisakiOkamoto group() {
    return group;
  }

  Bytes ticketKey() {
    return value.body().ticketKey();
  }

  boolean isValidAt(Instant time) {
    Instant second = time.truncatedTo(ChronoUnit.SECONDS);
    return !second.isBefore(notBefore()) && !second.isAfter(notAfter());
  }

  void requireValidAt(Instant now) {
    require(
        isValidAt(now),
        now.isBefore(notBefore())
            ? "the parameters are not valid until " + notBefore() + "; check this machine's clock"
            : "the parameters expired at " + notAfter() + "; get the CA's current ones");
  }

  void checkSetupProof() {
    if (setupProofPassed) {
      return;
    }
    try {
      value.verifySetupProof();
    } catch (ProofException e) {
      throw new InputException(
          "the parameters' setup proof is false ("
              + e.getMessage()
              + "), so a request made with them could reveal the key; do not use them");
    }
    setupProofPassed = true;
  }

  /** The choices of a setup. Each setter throws {@link InputException} for a value out of range. */
  public static final class Setup {
    /** Validity starts this long before the setup, for users whose clock is a little behind. */
    private static final Duration CLOCK_SLACK = Duration.ofMinutes(5);

    private static final int MAX_DAYS = 36_500;

    /** Receives the progress of the search for two safe primes, from one thread at a time. */
    public interface Progress {
      void update(long candidatesTested, int primesFound);
    }

    private final String name;
    private int groupBits = 3072;
    private int days = 730;
    private int windowFactor = ParametersFields.MAX_WINDOW_FACTOR;
    private Clock clock = Clock.systemUTC();
    private SecureRandom random = new SecureRandom();
    private Progress progress = (tested, found) -> {};

    private Setup(String name) {
      this.name = FormatException.asInput(() -> ParametersFields.checkName(name));
      require(
          !name.isBlank() && name.codePoints().noneMatch(c -> Text.isControl(c) || c == 0xfffd),
          "the CA's name is blank, or has a control character or bytes that are not valid text");
    }

    /** The size of the commitment group: an even number from 2048 to 4096, by default 3072. */
    public Setup groupBits(int bits) {
      require(
          bits >= FujisakiOkamoto.MIN_BITS && bits <= FujisakiOkamoto.MAX_BITS && bits % 2 == 0,
          "the group must have an even number of bits from 2048 to 4096, not " + bits);
      this.groupBits = bits;
      return this;
    }

    /** How long the parameters are valid, by default 730 days. */
    public Setup days(int count) {
      require(
          count >= 1 && count <= MAX_DAYS,
          "the parameters must last from 1 to " + MAX_DAYS + " days, not " + count);
      this.days = count;
      return this;
    }

    /** From 14 to 57, by default 57. A window has no prime with probability about e^−factor. */
    public Setup windowFactor(int factor) {
      require(
          factor >= ParametersFields.MIN_WINDOW_FACTOR
              && factor <= ParametersFields.MAX_WINDOW_FACTOR,
          "the window factor must be from 14 to 57, not " + factor);
      this.windowFactor = factor;
      return this;
    }

    public Setup clock(Clock source) {
      this.clock = source;
      return this;
    }

    public Setup random(SecureRandom source) {
      this.random = source;
      return this;
    }

    public Setup progress(Progress listener) {
      this.progress = listener;
      return this;
    }

    /** Makes the parameters on all cores. The random search takes seconds to minutes. */
    public Created run() {
      List<BigInteger> primes = SafePrimes.findPair(groupBits / 2, random, progress::update);
      HedgedRandom hedge = new HedgedRandom(random, FramedHash.label("hedge-setup").addAll(primes));
      Trapdoor trapdoor = Trapdoor.random(primes.get(0), primes.get(1), hedge);
      TicketKey ticketKey = TicketKey.generate(random);
      Instant notBefore = clock.instant().truncatedTo(ChronoUnit.SECONDS).minus(CLOCK_SLACK);
      ParametersFields.Body body =
          new ParametersFields.Body(
              name,
              notBefore,
              notBefore.plus(Duration.ofDays(days)),
              windowFactor,
              trapdoor.newGroup(hedge),
              ticketKey.publicKey());
      SetupProof proof = SetupProof.prove(body.group(), trapdoor, body.encoded(), hedge);
      Parameters parameters = new Parameters(new ParametersFields(body, proof));
      // A faulty exponentiation could reveal the trapdoor, so check the proof before returning.
      parameters.checkSetupProof();
      return new Created(parameters, ticketKey, trapdoor);
    }
  }

  /** New parameters, and the CA's two secrets. */
  public static final class Created {
    private final Parameters parameters;
    private final TicketKey ticketKey;
    private final Trapdoor trapdoor;

    private Created(Parameters parameters, TicketKey ticketKey, Trapdoor trapdoor) {
      this.parameters = parameters;
      this.ticketKey = ticketKey;
      this.trapdoor = trapdoor;
    }

    public Parameters parameters() {
      return parameters;
    }

    /** The secret key for {@link Ticket.Issuer}. Its holder can try as many seeds as they like. */
    public String ticketKeyPem() {
      return FileKind.PRIVATE_KEY.pem(ticketKey.encoded());
    }

    /** The secret with which RSA transcripts can be forged. Only {@link #withTrapdoor} uses it. */
    public String trapdoorPem() {
      return FileKind.TRAPDOOR.pem(new TrapdoorFields(parameters.id(), trapdoor).encoded());
    }
  }
}
