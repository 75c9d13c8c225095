package org.kegver;

import static org.kegver.Inputs.require;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.internal.codec.StateFields;
import org.kegver.internal.codec.TicketRequestFields;
import org.kegver.internal.codec.TranscriptFields;
import org.kegver.internal.proof.Seed;
import org.kegver.internal.proof.Share;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.pkix.SigningKey;
import org.kegver.sibling.proof.FramedHash;
import org.kegver.sibling.proof.HedgedRandom;

/** A committed share that awaits its seed. {@link Prover} ensures that it gets only one seed. */
record CommittedShare(
    Parameters parameters, Ticket.Request request, Share share, Clock clock, SecureRandom random) {

  static CommittedShare create(
      Parameters parameters,
      Report.Mode mode,
      KeyType type,
      Bytes subject,
      Bytes names,
      Clock clock,
      SecureRandom random) {
    Instant now = clock.instant();
    parameters.requireValidAt(now);
    Bytes context = Seed.context(parameters.id(), type.code(), subject, names);
    // Hashing the mode keeps online and offline shares apart even if generator and clock are stuck.
    HedgedRandom hedge =
        new HedgedRandom(
            random,
            FramedHash.label("hedge-share").add(mode.code()).add(context).add(now.toString()));
    Share share = type.newShare(parameters, hedge);
    TicketRequestFields request =
        new TicketRequestFields(parameters.id(), type.code(), subject, names, share.commitment());
    return new CommittedShare(parameters, new Ticket.Request(request), share, clock, random);
  }

  static CommittedShare restore(
      Parameters parameters,
      StateFields state,
      char @Nullable [] password,
      Clock clock,
      SecureRandom random) {
    Ticket.Request request = new Ticket.Request(state.request());
    require(
        state.request().parameters().equals(parameters.id()),
        "the state is for other parameters, " + request.parametersFingerprint());
    List<BigInteger> secrets = FormatException.asInput(() -> state.secrets(password));
    Share share =
        request
            .keyType()
            .restoreShare(parameters, secrets)
            .filter(restored -> restored.commitment().equals(state.request().commitment()))
            .orElseThrow(() -> new InputException("the state is damaged; begin with a new share"));
    return new CommittedShare(parameters, request, share, clock, random);
  }

  Bytes encode(char @Nullable [] password) {
    require(password == null || password.length > 0, "the password is empty");
    return StateFields.encode(request.value(), share.secrets(), password, random);
  }

  void check(Ticket ticket) {
    require(
        ticket.isSignedFor(parameters), "the ticket is not signed by the CA of these parameters");
    require(
        ticket.binding().equals(request.binding()), "the ticket answers another ticket request");
    parameters.requireValidAt(clock.instant());
    require(
        parameters.isValidAt(ticket.issuedAt()),
        "the ticket is dated outside the time in which the parameters are valid");
  }

  /** Empty if the user must begin again with a new share. */
  Optional<Prover.Result> finish(Optional<Ticket> ticket) {
    Bytes seed = Seed.seed(request.value().binding(), ticket.map(Ticket::body).orElse(Bytes.EMPTY));
    // A ticket's allowed age is the CA's policy, so the self-check uses the ticket's own time.
    Instant time = ticket.map(Ticket::issuedAt).orElseGet(clock::instant);
    parameters.requireValidAt(time);
    return share.finish(seed, random).map(finished -> writeRequest(finished, ticket, time));
  }

  private Prover.Result writeRequest(
      Share.Finished finished, Optional<Ticket> ticket, Instant time) {
    TicketRequestFields asked = request.value();
    Bytes transcript =
        new TranscriptFields(
                parameters.id(), asked.context(), ticket.map(Ticket::value), finished.proof())
            .encoded();
    SigningKey key = new SigningKey(finished.key());
    Bytes der = Request.write(key, asked.subject(), asked.names(), Optional.of(transcript));
    // One faulty root or signature reveals a factor of the modulus, so verify before returning.
    Report report = Verifier.of(parameters).at(time).verifyOnAllCores(der.toArray());
    if (!report.isOk()) {
      throw new IllegalStateException(
          "the new request failed its own check (" + report.verdict() + "), and was discarded");
    }
    return new Prover.Result(key.pair(), der, report, random);
  }
}
