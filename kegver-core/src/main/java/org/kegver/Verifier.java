package org.kegver;

import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.math.Cores;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.setup.SetupStatement;
import org.kegver.sibling.setup.Witnesses;

/**
 * Verifies certificate requests. Immutable and safe across threads.
 *
 * <p>Whatever a request holds, the answer is a {@link Report} and never an exception. {@code ok}
 * does not mean that a key is new: the same request verifies again.
 */
public final class Verifier {
  private final List<Parameters> parameters;
  private final Policy policy;
  private final Clock clock;
  private final Optional<Instant> fixedTime;
  private final List<Certificate> issuers;
  private final boolean strictStatements;
  private final Witnesses witnesses;

  private Verifier(
      List<Parameters> parameters,
      Policy policy,
      Clock clock,
      Optional<Instant> fixedTime,
      List<Certificate> issuers,
      boolean strictStatements,
      Witnesses witnesses) {
    this.parameters = parameters;
    this.policy = policy;
    this.clock = clock;
    this.fixedTime = fixedTime;
    this.issuers = issuers;
    this.strictStatements = strictStatements;
    this.witnesses = witnesses;
  }

  /** A verifier with the default policy. During a rotation, pass old and new parameters. */
  public static Verifier of(Parameters... parameters) {
    return of(List.of(parameters));
  }

  /** As {@link #of(Parameters...)}. */
  public static Verifier of(Collection<Parameters> parameters) {
    return new Verifier(
        List.copyOf(parameters),
        Policy.DEFAULT,
        Clock.systemUTC(),
        Optional.empty(),
        List.of(),
        false,
        Witnesses.NONE);
  }

  public Verifier withPolicy(Policy rules) {
    return new Verifier(parameters, rules, clock, fixedTime, issuers, strictStatements, witnesses);
  }

  public Verifier withClock(Clock source) {
    return new Verifier(
        parameters, policy, source, fixedTime, issuers, strictStatements, witnesses);
  }

  /** Verifies as of this time, whatever the clock or a Receipt says. */
  public Verifier at(Instant time) {
    return new Verifier(
        parameters, policy, clock, Optional.of(time), issuers, strictStatements, witnesses);
  }

  /**
   * Gives {@link #audit} the CA certificates in this file, one of which must have signed the
   * certificate. Their paths, dates and revocation are not checked.
   *
   * @throws InputException if the file holds no certificate
   */
  public Verifier withIssuers(byte[] certificatesFile) {
    List<Certificate> given = FormatException.asInput(() -> Certificate.readAll(certificatesFile));
    return new Verifier(parameters, policy, clock, fixedTime, given, strictStatements, witnesses);
  }

  /**
   * Trusts the witnesses in this file, in place of any given before. An RSA key is then {@link
   * Verdict#NOT_WITNESSED} unless one of them has signed, as the witness, a statement for its
   * parameters. An EC key does not depend on the trapdoor and passes either way, so see {@link
   * Report#witness}.
   *
   * @param certificatesFile from the witnesses themselves, since a CA can make up a witness
   * @param statementFiles the statements of joint setups, from anywhere
   * @throws InputException if a file cannot be read, or a statement's signature does not hold
   */
  public Verifier withWitnesses(byte[] certificatesFile, byte[]... statementFiles) {
    List<SetupStatement> statements = new ArrayList<>();
    for (byte[] file : statementFiles) {
      statements.addAll(FormatException.asInput(() -> SetupStatement.readAll(file)));
    }
    List<Certificate> pinned = FormatException.asInput(() -> Witnesses.readPins(certificatesFile));
    return new Verifier(
        parameters,
        policy,
        clock,
        fixedTime,
        issuers,
        strictStatements,
        new Witnesses(pinned, statements));
  }

  /**
   * Returns a verifier that gives {@code malformed-transcript} if another vendor's attestation
   * statement has more than two fields. Use it to reproduce stored records with that verdict.
   */
  public Verifier withStrictStatements() {
    return new Verifier(parameters, policy, clock, fixedTime, issuers, true, witnesses);
  }

  /** Verifies a request, from the contents of a file in PEM, DER or base64. */
  public Report verify(byte[] request) {
    return run(request, List.of(), Cores.ONE);
  }

  /** For the prover, which has the cores to itself. */
  Report verifyOnAllCores(byte[] request) {
    return run(request, List.of(), Cores.ALL);
  }

  /**
   * Verifies a request again, and checks that the certificate holds its key and no name that it
   * lacks, and that any Receipt names its transcript. The time of verification is the Receipt's. A
   * certificate without one is judged as of the ticket, and must begin from 2 days before that to
   * 730 days after. Without {@link #withIssuers}, the best verdict is {@link
   * Verdict#ISSUER_NOT_CHECKED}.
   *
   * @param certificateFile the certificate, alone or in a chain
   * @throws InputException if the certificate cannot be read
   */
  public Report audit(byte[] request, byte[] certificateFile) {
    return run(
        request, FormatException.asInput(() -> Certificate.readAll(certificateFile)), Cores.ONE);
  }

  private Report run(byte[] request, List<Certificate> chain, Cores cores) {
    Instant time = fixedTime.orElseGet(clock::instant).truncatedTo(ChronoUnit.SECONDS);
    return new Verification(parameters, policy, time, strictStatements, witnesses, cores)
        .run(request, new CertificateCheck(chain, issuers, fixedTime.isEmpty()));
  }
}
