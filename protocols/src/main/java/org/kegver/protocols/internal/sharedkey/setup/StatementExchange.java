package org.kegver.protocols.internal.sharedkey.setup;

import java.security.PrivateKey;
import java.time.Clock;
import java.time.Duration;
import java.util.function.IntSupplier;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.protocols.internal.sharedkey.run.Deviation;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.protocols.sibling.failure.CheatingException;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.protocol.NewTicketKey;
import org.kegver.sibling.setup.SetupStatement;
import org.kegver.sibling.setup.SetupStatement.Role;

/**
 * The last step, in which the parties sign and store. The CA speaks first, once its ticket key is
 * on its disk. The witness answers once its whole result is on its own. So a statement of the
 * witness exists only for parameters whose ticket key is safe and which the witness has kept.
 */
record StatementExchange(
    Run run,
    SetupTerms terms,
    Parameters parameters,
    PrivateKey key,
    Clock clock,
    SetupOutput output) {
  private static final String OF_CA = "statement of the CA";
  private static final String OF_WITNESS = "statement of the witness";
  private static final String RECEIPT = "receipt for the statement";
  private static final Bytes STORED = Bytes.utf8("stored");

  /** The clocks agreed far better at the greeting, so only a false date is off by this much. */
  private static final Duration DATE_TOLERANCE = Duration.ofHours(1);

  /** The two statements of a ceremony. */
  record Statements(SetupStatement ofCa, SetupStatement ofWitness) {}

  /** The supplier is called just before this party signs, and gives its count of runs. */
  Statements asCa(NewTicketKey ticketKey, IntSupplier runs) {
    output.store(ticketKey);
    SetupStatement own = sign(Role.CA, runs);
    output.storeUnconfirmed(parameters);
    output.store(own);
    SetupStatement theirs;
    try {
      run.tell(OF_CA, own.encoded());
      theirs = hear(OF_WITNESS, Role.WITNESS);
      output.store(theirs);
      output.confirm();
    } catch (Deviation | CheatingException e) {
      output.discardUnconfirmed();
      throw e;
    } catch (PeerException e) {
      throw new PeerException(inDoubt(e));
    } catch (InputException e) {
      throw new InputException(inDoubt(e));
    }
    try {
      run.tell(RECEIPT, STORED);
    } catch (PeerException | CheatingException | Deviation gone) {
      // The witness signed after storing its result, so both are complete whatever it does now.
    }
    return new Statements(own, theirs);
  }

  Statements asWitness(IntSupplier runs) {
    SetupStatement theirs = hear(OF_CA, Role.CA);
    SetupStatement own = sign(Role.WITNESS, runs);
    output.storeUnconfirmed(parameters);
    output.store(theirs);
    output.store(own);
    output.confirm();
    try {
      run.tell(OF_WITNESS, own.encoded());
      Deviation.unless(
          run.hear(RECEIPT, in -> in.rest().equals(STORED)), "its receipt is malformed");
    } catch (PeerException | CheatingException | Deviation e) {
      throw new PeerException(
          "the parameters in %s are complete, but %s did not confirm that it has your statement (%s); send %s to its operator"
              .formatted(
                  output.folder(), terms.ca(), e.getMessage(), output.statementFile(Role.WITNESS)));
    }
    return new Statements(theirs, own);
  }

  private SetupStatement sign(Role signer, IntSupplier runs) {
    return FormatException.asInput(
        () ->
            SetupStatement.sign(
                parameters.fingerprint(),
                Certificate.decode(terms.caCertificate().der()),
                Certificate.decode(terms.witnessCertificate().der()),
                signer,
                clock.instant(),
                runs.getAsInt(),
                key));
  }

  /** Decoding checks the signature, under the certificate of the role that the statement names. */
  private SetupStatement hear(String step, Role signer) {
    SetupStatement theirs = run.hear(step, in -> SetupStatement.decode(in.rest()));
    Deviation.unless(
        theirs.parameters().equals(parameters.fingerprint()),
        "its statement is for other parameters");
    Deviation.unless(isSame(theirs.ca(), terms.caCertificate()), "its statement names another CA");
    Deviation.unless(
        isSame(theirs.witness(), terms.witnessCertificate()),
        "its statement names another witness");
    Deviation.unless(theirs.signer() == signer, "its statement is not its own");
    Deviation.unless(
        Duration.between(theirs.signedAt(), clock.instant()).abs().compareTo(DATE_TOLERANCE) <= 0,
        "its statement is dated " + theirs.signedAt());
    return theirs;
  }

  private static boolean isSame(Certificate named, PartyCertificate party) {
    return named.encoded().equals(party.der());
  }

  private String inDoubt(RuntimeException cause) {
    return "the run broke off in its last step ("
        + cause.getMessage()
        + "); "
        + output.adviceInDoubt(terms.witnessCertificate().name());
  }
}
