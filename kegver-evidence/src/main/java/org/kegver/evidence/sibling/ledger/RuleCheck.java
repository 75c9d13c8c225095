package org.kegver.evidence.sibling.ledger;

import static org.kegver.sibling.base.FormatException.require;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.Receipt;
import org.kegver.Ticket;
import org.kegver.evidence.internal.compact.EncodedNames;
import org.kegver.evidence.internal.compact.HashIndex;
import org.kegver.evidence.sibling.ledger.LedgerCheck.Fault;
import org.kegver.evidence.sibling.ledger.LedgerRow.Decision;
import org.kegver.evidence.sibling.ledger.LedgerRow.Issued;
import org.kegver.evidence.sibling.ledger.LedgerRow.NewTicket;
import org.kegver.evidence.sibling.ledger.LedgerRow.PolicyVersion;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.pkix.Names;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.protocol.ProtocolFields;
import org.kegver.sibling.protocol.Transcript;

/**
 * Checks that the service kept its own rules, by following the state that it decided on. Imported
 * rows are the gate's decisions, so no rule judges them. A reason quotes no name, because it may
 * appear in an audit's report.
 */
final class RuleCheck {
  /** An issuer that answers after its lease has ended gives an enrollment a second certificate. */
  private static final int LATE_ANSWER_HOURS = 24;

  private static final String NOT_GRANTED = "it has a subject or a name that was not granted";
  private static final String COMPROMISED = "it relies on a key that was marked as compromised";
  private static final String WORKLOAD_DISABLED = "its workload was disabled";
  private static final String DISTRUSTED = "it relies on parameters that were distrusted";

  /**
   * An allowed decision that has no certificate yet.
   *
   * @param attemptsAfter the requester's count once the key has its first certificate
   */
  private record Pending(RequesterState requester, EncodedNames asked, OptionalInt attemptsAfter) {}

  private final Map<Long, PolicyVersion> policies;
  private final PolicyTimes policyTimes = new PolicyTimes();
  private final Map<String, RequesterState> requesters = new HashMap<>();
  private final Set<String> compromised = new HashSet<>();
  private final Set<String> revokedLost = new HashSet<>();
  private final Map<String, Instant> distrusted = new HashMap<>();
  private final Map<Long, Pending> pending = new HashMap<>();
  private final Set<Long> refundable = new HashSet<>();
  private final BitSet imported = new BitSet();
  private final HashIndex importedKeys = new HashIndex();

  /** For each binding, twice its requester's number, plus 1 if a code asked for the ticket. */
  private final HashIndex bindings = new HashIndex();

  /** For each allowed key, its requester's number. */
  private final HashIndex keys = new HashIndex();

  private final CertifiedNames certified = new CertifiedNames();

  /** For each enrollment, the hour of its first certificate. */
  private final HashIndex issuedAt = new HashIndex();

  /** The bindings since a restore last ended all tickets, or null if none has. */
  private @Nullable HashIndex liveBindings;

  private final HandBackCheck handedBack = new HandBackCheck();
  private final RevocationCheck revocations = new RevocationCheck();
  private final ModeCheck modes = new ModeCheck();
  private final ProfileCheck profiles = new ProfileCheck();
  private final TeamCheck teams =
      new TeamCheck(
          this::find,
          key -> Optional.ofNullable(certified.of(key)),
          key -> keys.has(key) || importedKeys.has(key),
          this::namesOfEnrollment);

  private boolean hasGaps;

  /** The first rule that the present row breaks. The state moves on all the same. */
  private Optional<String> broken = Optional.empty();

  RuleCheck(Map<Long, PolicyVersion> policies) {
    this.policies = policies;
  }

  /** A row that is not judged only adds what stays true whatever is left out around it. */
  Optional<Fault> accept(LedgerEntry entry, LedgerRow row, boolean judged) {
    broken = Optional.empty();
    hasGaps |= !judged;
    try {
      if (row instanceof NewTicket ticket) {
        ticket(ticket, entry.time(), judged);
      } else if (row instanceof Decision decision) {
        decision(decision, entry, judged);
      } else if (row instanceof Issued issued && issued.wasHandedBack()) {
        handedBack.certificate(issued);
      } else if (row instanceof Issued issued) {
        certificate(issued, entry.time(), judged);
        profiles.certificate(issued, entry.time());
      } else {
        other(row, entry, judged);
        revocations.accept(row, entry.seq(), hasGaps);
        teams.accept(row, hasGaps);
      }
    } catch (FormatException e) {
      rule(false, e.getMessage());
    } catch (InputException | DateTimeException e) {
      rule(false, "its ticket, Receipt or policy cannot be read");
    }
    long seq = entry.seq();
    return broken
        .filter(clause -> judged)
        .map(clause -> "Row " + seq + " breaks a rule: " + clause + ".")
        .map(reason -> new Fault(Fault.Kind.BROKEN_RULE, seq, reason));
  }

  private void other(LedgerRow row, LedgerEntry entry, boolean judged) throws FormatException {
    if (row instanceof Granting made) {
      require(!requesters.containsKey(made.requester()), "it makes a requester a second time");
      requesters.put(made.requester(), new RequesterState(requesters.size(), made, judged));
      if (row instanceof LedgerAction.AdmitWorkload admitted) {
        workload(admitted);
      } else {
        rule(
            !WorkloadIdentity.owns(made.requester()) || made.granted().isEmpty(),
            "it gives a workload names without a JWT");
      }
    } else if (row instanceof PolicyVersion policy && policy.requireTicket().isEmpty()) {
      policyTimes.begin(entry.seq(), entry.time());
    } else if (row instanceof LedgerRow.NotIssued failed) {
      Pending order = pending.get(failed.enrollment());
      if (order != null && refundable.remove(failed.enrollment())) {
        order.requester.usesLeft++;
      }
    } else if (row instanceof LedgerAction.MarkCompromised mark) {
      compromised.add(mark.keyHash());
    } else if (row instanceof LedgerAction.DistrustParameters distrust) {
      distrusted.put(distrust.fingerprint(), distrust.from());
    } else if (row instanceof LedgerAction.DisableRequester action) {
      find(action.requester()).ifPresent(found -> found.disabled = true);
    } else if (row instanceof LedgerAction.EndCode action) {
      find(action.requester())
          .ifPresent(found -> found.expiresAt = entry.time().toEpochMilli() - 1);
    } else if (row instanceof LedgerAction.EndTickets) {
      liveBindings = new HashIndex();
    } else if (row instanceof LedgerAction.RevokeLost order) {
      revokedLost.add(order.certificate().sha256().hex());
    } else if (row instanceof LedgerAction.ResetAttempts action && judged) {
      find(action.requester()).ifPresent(found -> found.attempts = 0);
    }
  }

  private void workload(LedgerAction.AdmitWorkload row) throws FormatException {
    RequesterState workload = requester(row.identity().workloadId());
    requester(row.requester()).workload = workload;
    rule(!workload.disabled, WORKLOAD_DISABLED);
    rule(
        FormatException.orEmpty(
                () ->
                    LedgerAction.AdmitWorkload.of(
                        row.issuer(), row.identity(), row.templates(), row.claims(), row.profile()))
            .equals(Optional.of(row)),
        "its names or its requester do not follow from its claims");
  }

  private void ticket(NewTicket row, Instant time, boolean judged) throws FormatException {
    RequesterState requester = requester(row.requester());
    PolicyVersion policy = policies.get(policyTimes.newest());
    // Release 0.1.0, whose policies lack this limit, did not record that a certificate asked.
    boolean unsure = policy != null && policy.maxNewKeys().isEmpty() && requester.certified;
    boolean byCode = requester.hasCode && row.clientKey().isEmpty() && !unsure;
    rule(!bindings.has(row.binding()), "it is a second ticket for one binding");
    bindings.put(row.binding(), 2 * requester.number + (byCode ? 1 : 0));
    if (liveBindings != null) {
      liveBindings.put(row.binding(), 0);
    }
    if (!judged) {
      return;
    }
    standing(requester, byCode, row.clientKey(), time);
    rule(
        requester.attempts == RequesterState.UNKNOWN || row.attempt() == requester.attempts + 1,
        "it miscounts the requester's attempts");
    requester.attempts = row.attempt();
    rule(
        row.attempt() <= policyTimes.maxAttempt(policies, time),
        "it is an attempt beyond the policy's limit");
    Ticket ticket = Ticket.read(Bytes.utf8(row.ticket()).toArray());
    Ticket.Request request = Ticket.Request.read(Bytes.utf8(row.request()).toArray());
    rule(
        ticket.binding().equals(row.binding())
            && request.binding().equals(row.binding())
            && ticket.attempt() == row.attempt(),
        "its ticket has another binding or attempt than it records");
    rule(!distrusted.containsKey(request.parametersFingerprint()), DISTRUSTED);
    // The row does not say which of a key's certificates asked, so the requester's grant counts
    // too.
    Names asked = ProtocolFields.names(request);
    rule(
        requester.isGranted(asked)
            || RequesterState.grants(certified.of(row.clientKey().orElse("")), asked)
            || (!byCode && RequesterState.grants(requester.lastCertificate, asked)),
        NOT_GRANTED);
  }

  private void decision(Decision row, LedgerEntry entry, boolean judged) throws FormatException {
    policyTimes.use(row.policy(), entry.time());
    if (!row.isAllowed()) {
      return;
    }
    String key = row.report().keyHash().orElse("");
    if (row.route().equals(Decision.IMPORT)) {
      imported.set(Math.toIntExact(entry.seq()));
      importedKeys.put(key, 0);
      return;
    }
    Optional<String> profile = find(row.requester()).flatMap(found -> found.profile);
    handedBack.decision(entry.seq(), row, policies.get(row.policy()), profile);
    RequesterState requester = requester(row.requester());
    Request request = Request.read(row.requestFile());
    Optional<Receipt> receipt = row.receipt().map(Bytes::toArray).map(Receipt::read);
    boolean known = row.isRenewal() || modes.renews(row);
    modes.accept(row, requester).ifPresent(clause -> rule(false, clause));
    int owner = keys.get(key);
    keys.put(key, requester.number);
    if (!row.takesCertificatesBack()) {
      int after = judged && !(hasGaps && row.isRenewal()) ? 0 : RequesterState.UNKNOWN;
      pending.put(
          entry.seq(),
          new Pending(
              requester,
              EncodedNames.of(request),
              receipt.filter(Receipt::online).isPresent()
                  ? OptionalInt.of(after)
                  : OptionalInt.empty()));
    }
    if (!judged) {
      return;
    }
    rule(!compromised.contains(key), COMPROMISED);
    rule(
        row.clientCertificate().filter(revokedLost::contains).isEmpty(),
        "its client certificate was revoked");
    rule(policyTimes.has(row.policy()), "its policy is not one of the service's");
    rule(
        owner == (known ? requester.number : HashIndex.ABSENT),
        "its key belongs to another requester, or is passed off as new");
    boolean ticketByCode = false;
    if (receipt.isEmpty()) {
      rule(row.withoutProof().isPresent(), "it has no Receipt");
    } else if (row.isRenewal()) {
      renewal(row, receipt.orElseThrow(), entry.time());
    } else {
      rule(!distrusted.containsKey(receipt.orElseThrow().parametersFingerprint()), DISTRUSTED);
      ticketByCode = spendTicket(row, request, requester);
    }
    boolean byCode = row.isHandedOver() ? ticketByCode : row.clientCertificate().isEmpty();
    standing(requester, byCode, row.clientKey(), entry.time());
    requester.usesLeft -= byCode ? 1 : 0;
    // Another CA has its own rules for names.
    if (!row.isHandedOver()) {
      if (byCode && !row.takesCertificatesBack()) {
        refundable.add(entry.seq());
      }
      rule(isGranted(row, requester, Names.of(request)), NOT_GRANTED);
    }
    PolicyVersion policy = policies.get(row.policy());
    if (policy != null && requester.profile.isPresent()) {
      profiles.decision(entry, row, requester.profile.orElseThrow(), policy, receipt);
    }
  }

  /** A client certificate that is in no row is another CA's, and has a requester of its own. */
  private boolean isGranted(Decision row, RequesterState requester, Names asked)
      throws FormatException {
    EncodedNames shown = certified.of(row.clientCertificate().orElse(""));
    return shown != null
        ? RequesterState.grants(shown, asked)
        : (requester.hasCode || requester.workload != null) == row.clientCertificate().isEmpty()
            && requester.isGranted(asked);
  }

  /** Returns whether the request has a ticket that a code asked for. */
  private boolean spendTicket(Decision row, Request request, RequesterState requester) {
    Optional<Ticket> ticket = Transcript.of(request).flatMap(Transcript::ticket);
    if (ticket.isEmpty()) {
      return false;
    }
    int holder = bindings.get(ticket.orElseThrow().binding());
    rule(holder >> 1 == requester.number, "no row gave its ticket to its requester");
    rule(
        liveBindings == null || liveBindings.has(ticket.orElseThrow().binding()),
        "a restore had ended its ticket");
    if (row.takesCertificatesBack()) {
      requester.attempts = 0;
    }
    return holder % 2 == 1;
  }

  private void renewal(Decision row, Receipt receipt, Instant time) {
    Duration age = Duration.between(receipt.verifiedAt(), time);
    rule(
        Optional.ofNullable(policies.get(row.policy()))
            .flatMap(PolicyVersion::maxKeyAge)
            .filter(limit -> age.compareTo(Duration.parse(limit)) > 0)
            .isEmpty(),
        "it renews a key that is older than the policy allows");
    Instant from = distrusted.getOrDefault(receipt.parametersFingerprint(), Instant.MAX);
    rule(receipt.verifiedAt().isBefore(from), DISTRUSTED);
  }

  private void standing(
      RequesterState requester, boolean byCode, Optional<String> clientKey, Instant time) {
    rule(!requester.disabled, "its requester was disabled");
    RequesterState workload = requester.workload;
    rule(workload == null || !workload.disabled, WORKLOAD_DISABLED);
    rule(workload == null || clientKey.isEmpty(), "a workload asked without a JWT");
    rule(!byCode || time.toEpochMilli() <= requester.expiresAt, "its code had expired");
    rule(!byCode || requester.usesLeft > 0, "its code was used up");
    rule(clientKey.filter(compromised::contains).isEmpty(), COMPROMISED);
  }

  /** A key may be marked while its certificate is being signed, so that breaks no rule here. */
  private void certificate(Issued row, Instant time, boolean judged) throws FormatException {
    Certificate certificate = Certificate.decode(row.certificate());
    String key = certificate.key().hash().hex();
    EncodedNames earlier = certified.of(key);
    EncodedNames names =
        new EncodedNames(certificate.subject().encoded(), certificate.extensions().names());
    Pending order = pending.remove(row.enrollment());
    refundable.remove(row.enrollment());
    String enrollment = Long.toString(row.enrollment());
    int hour = (int) (time.getEpochSecond() / 3600);
    if (order != null) {
      issuedAt.put(enrollment, hour);
      names = order.requester.certify(names);
      if (judged && earlier == null) {
        order.attemptsAfter.ifPresent(count -> order.requester.attempts = count);
      }
    }
    certified.add(row, key, names);
    if (judged
        && !(row.issuer().equals(Decision.IMPORT)
            && imported.get(Math.toIntExact(row.enrollment())))) {
      rule(
          issuedAt.has(enrollment) && hour - issuedAt.get(enrollment) <= LATE_ANSWER_HOURS,
          "its enrollment was not waiting for a certificate");
      EncodedNames asked = order != null ? order.asked : earlier;
      rule(
          asked != null && asked.cover(certificate),
          "its certificate has a name that was not allowed");
    }
  }

  private Optional<EncodedNames> namesOfEnrollment(long seq) {
    return certified
        .ofEnrollment(seq)
        .or(() -> Optional.ofNullable(pending.get(seq)).map(Pending::asked));
  }

  private Optional<RequesterState> find(String id) {
    return Optional.ofNullable(requesters.get(id));
  }

  private RequesterState requester(String id) throws FormatException {
    return find(id).orElseThrow(() -> new FormatException("no earlier row made its requester"));
  }

  private void rule(boolean holds, String otherwise) {
    if (!holds && broken.isEmpty()) {
      broken = Optional.of(otherwise);
    }
  }
}
