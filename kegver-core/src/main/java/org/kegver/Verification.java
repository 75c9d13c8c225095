package org.kegver;

import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.kegver.Checklist.Rejected;
import org.kegver.internal.codec.TranscriptFields;
import org.kegver.internal.proof.EcProof;
import org.kegver.internal.proof.KeyProof;
import org.kegver.internal.proof.RsaProof;
import org.kegver.internal.proof.Seed;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.math.Cores;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.pkix.SubjectKey;
import org.kegver.sibling.setup.Testimony;
import org.kegver.sibling.setup.Witnesses;

/** One run of the checks in the protocol's section 8, each as a named {@link Step}. */
final class Verification {
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);

  /** A process's first proof is often its only one, so that it need not leave cores to others. */
  private static final AtomicBoolean FIRST_PROOF = new AtomicBoolean(true);

  private final Cores cores;
  private final List<Parameters> known;
  private final Policy policy;
  private final boolean strictStatements;
  private final Witnesses witnesses;
  private final VerificationFacts facts;
  private final Checklist list = new Checklist();

  Verification(
      List<Parameters> known,
      Policy policy,
      Instant time,
      boolean strictStatements,
      Witnesses witnesses,
      Cores cores) {
    this.cores = cores;
    this.known = known;
    this.policy = policy;
    this.strictStatements = strictStatements;
    this.witnesses = witnesses;
    this.facts = new VerificationFacts(time);
  }

  Report run(byte[] file, CertificateCheck certificate) {
    try {
      Request request = list.read(Step.REQUEST, "", () -> Request.read(file));
      facts.request = Optional.of(request);
      facts.time = certificate.timeOfEnrollment(request).orElse(facts.time);
      list.check(
          Step.REQUEST_SIGNATURE,
          "the request's signature does not hold: ",
          () -> request.signed().verify(request.key()));
      TranscriptFields transcript = readTranscript(request);
      Parameters parameters = findParameters(transcript);
      KeyType type = checkKeyAndContext(request, transcript);
      Bytes binding = Seed.binding(transcript.context(), transcript.proof().commitment());
      checkTicket(parameters, binding);
      Bytes seed = Seed.seed(binding, facts.ticket().map(Ticket::body).orElse(Bytes.EMPTY));
      checkProof(parameters, type, request.key(), transcript.proof(), seed);
      checkPolicy(type);
      certificate.check(list, facts);
      checkWitness(parameters, type);
    } catch (Rejected rejected) {
      return new Report(rejected.verdict, rejected.reason, checks(), facts);
    }
    if (!list.isComplete()) {
      throw new IllegalStateException("a check did not run");
    }
    return new Report(Verdict.OK, Assurance.reason(facts), checks(), facts);
  }

  /** Without a pinned witness, a report does not mention one. */
  private List<Report.Check> checks() {
    return list.checks().stream()
        .filter(check -> witnesses.arePinned() || !check.id().equals(Step.WITNESS.code()))
        .toList();
  }

  private TranscriptFields readTranscript(Request request) throws Rejected {
    Optional<Der> found =
        list.read(
            Step.ATTESTATION,
            "the attestation attribute is malformed: ",
            () -> request.transcript(strictStatements));
    Der statement =
        list.require(
            Step.TRANSCRIPT_PRESENT,
            found,
            "this is an ordinary request, which says nothing of how its key was made");
    facts.transcriptHash = Optional.of(statement.encoded().sha256());
    BigInteger version = TranscriptFields.version(statement).orElse(BigInteger.ONE);
    list.require(
        Step.VERSION,
        version.equals(BigInteger.ONE),
        "the transcript's version is " + Text.number(version) + ", and this release knows only 1");
    TranscriptFields transcript =
        list.read(
            Step.TRANSCRIPT_FORM,
            "the transcript is malformed: ",
            () -> TranscriptFields.decode(statement.encoded()));
    facts.transcript = Optional.of(transcript);
    return transcript;
  }

  private Parameters findParameters(TranscriptFields transcript) throws Rejected {
    facts.parameters =
        known.stream().filter(given -> given.id().equals(transcript.parameters())).findFirst();
    Parameters parameters =
        list.require(
            Step.PARAMETERS_KNOWN,
            facts.parameters,
            "the transcript is for parameters that were not given, with the fingerprint "
                + transcript.parameters().hex());
    list.require(
        Step.PARAMETERS_VALID,
        parameters.isValidAt(facts.time),
        "the parameters are valid from %s to %s, and so not at %s"
            .formatted(parameters.notBefore(), parameters.notAfter(), facts.time));
    return parameters;
  }

  private KeyType checkKeyAndContext(Request request, TranscriptFields transcript) throws Rejected {
    KeyType type =
        list.require(
            Step.KEY_TYPE,
            facts.keyType(),
            "the key is %s; a transcript covers only %s, with the exponent 65537 or a named curve"
                .formatted(request.key().description(), KeyType.allCodes()));
    Bytes context =
        Seed.context(
            transcript.parameters(), type.code(), request.subject().encoded(), request.names());
    list.require(
        Step.CONTEXT,
        context.equals(transcript.context()),
        "the transcript was made for another subject, other names or another key type");
    return type;
  }

  private void checkTicket(Parameters parameters, Bytes binding) throws Rejected {
    if (policy.requireTicket()) {
      list.require(
          Step.TICKET_PRESENT,
          facts.ticket().isPresent(),
          "the key was made offline, without a ticket");
    } else {
      list.skip(Step.TICKET_PRESENT);
    }
    if (facts.ticket().isEmpty()) {
      list.skip(Step.TICKET);
      list.skip(Step.TICKET_CURRENT);
      return;
    }
    Ticket ticket = facts.ticket().orElseThrow();
    list.require(Step.TICKET, ticket.isSignedFor(parameters), "the CA did not sign the ticket");
    list.require(
        Step.TICKET,
        ticket.binding().equals(binding.hex()),
        "the ticket was given for another share or other names");
    Duration age = Duration.between(ticket.issuedAt(), facts.time);
    String issued = "the ticket was issued at " + ticket.issuedAt();
    list.require(
        Step.TICKET_CURRENT,
        age.compareTo(policy.maxTicketAge()) <= 0,
        issued + ", longer before " + facts.time + " than the policy allows");
    list.require(
        Step.TICKET_CURRENT,
        age.negated().compareTo(CLOCK_SKEW) <= 0,
        issued + ", more than 5 minutes after " + facts.time);
  }

  private void checkProof(
      Parameters parameters, KeyType type, SubjectKey key, KeyProof proof, Bytes seed)
      throws Rejected {
    String prefix = "the transcript does not prove this key: ";
    if (key instanceof SubjectKey.Rsa rsa && proof instanceof RsaProof rsaProof) {
      BigInteger n = rsa.modulus();
      Cores used = FIRST_PROOF.getAndSet(false) ? Cores.ALL : cores;
      list.check(
          Step.PROOF,
          prefix,
          () -> rsaProof.verifyWindows(parameters.group(), type.unigen(parameters), seed, n, used));
      list.check(
          Step.BLUM_PROOF,
          "the proof of two prime factors fails: ",
          () -> rsaProof.blum().verify(n, seed, used));
    } else if (key instanceof SubjectKey.Ec ec && proof instanceof EcProof ecProof) {
      list.check(Step.PROOF, prefix, () -> ecProof.verify(type.curve(), seed, ec.point()));
      list.skip(Step.BLUM_PROOF);
    } else {
      throw list.fail(Step.PROOF, prefix + "its proof is for another kind of key");
    }
  }

  private void checkPolicy(KeyType type) throws Rejected {
    list.require(
        Step.KEY_ALLOWED,
        policy.keyTypes().contains(type),
        "the key is " + type + ", and the policy allows only " + policy.keyTypes());
    if (policy.maxAttempt().isEmpty()) {
      list.skip(Step.ATTEMPTS);
      return;
    }
    int highest = policy.maxAttempt().getAsInt();
    int attempt = facts.ticket().map(Ticket::attempt).orElse(0);
    list.require(
        Step.ATTEMPTS, attempt >= 1, "the policy limits attempts, and this key's were not counted");
    list.require(
        Step.ATTEMPTS,
        attempt <= highest,
        "this is attempt " + attempt + ", and the policy allows " + highest);
  }

  private void checkWitness(Parameters parameters, KeyType type) throws Rejected {
    if (!witnesses.arePinned()) {
      list.skip(Step.WITNESS);
      return;
    }
    String prefix = "the parameters are NOT WITNESSED: ";
    FormatException.Reading<Testimony> testimony =
        () -> witnesses.testimony(parameters.fingerprint(), parameters.hasTrapdoor());
    if (type.isRsa()) {
      facts.testimony = Optional.of(list.read(Step.WITNESS, prefix, testimony));
      return;
    }
    list.skip(Step.WITNESS);
    try {
      facts.testimony = Optional.of(testimony.get());
    } catch (FormatException e) {
      facts.notWitnessed = Optional.of(Text.sentence(prefix + e.getMessage()));
    }
  }
}
