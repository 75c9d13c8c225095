package org.kegver.evidence.sibling.ledger;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.stream.Collectors;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.Parameters;
import org.kegver.Policy;
import org.kegver.Report;
import org.kegver.Verdict;
import org.kegver.Verifier;
import org.kegver.ca.sibling.Ruling.Code;
import org.kegver.ca.sibling.Ruling.Mode;
import org.kegver.ca.sibling.keys.Finding;
import org.kegver.evidence.internal.format.StrictJson;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.setup.SetupStatement;

/**
 * What a row of the ledger says, with one record for each kind in docs/reference/ledger.md. {@link
 * LedgerEntry} reads and writes them.
 *
 * <p>The type names and the components are the stored format, so a new component must be an {@link
 * Optional}. No row may hold a private key, code, token or password.
 */
@JsonIgnoreProperties(ignoreUnknown = true)
public sealed interface LedgerRow
    permits LedgerAction,
        LedgerRow.ParameterSet,
        LedgerRow.PolicyVersion,
        LedgerRow.NewRequester,
        LedgerRow.NewTicket,
        LedgerRow.Decision,
        LedgerRow.ShortRefusal,
        LedgerRow.Issued,
        LedgerRow.NotIssued,
        LedgerRow.Revocation {
  /** The body of a new row. An old row is hashed by its stored text, which this may not equal. */
  default Json json() {
    return StrictJson.write(this);
  }

  /**
   * A set of parameters that the service has made or was given. A set that is installed with its
   * statements gets a new row even if it has an earlier one.
   *
   * @param statements of a joint setup, in DER: the CA's and then the witness's
   * @param madeAloneBecause an administrator's reason for going back to a self-made set
   */
  @JsonTypeName("parameters")
  record ParameterSet(
      String actor,
      String fingerprint,
      boolean auditOnly,
      String pem,
      @JsonInclude(Include.NON_ABSENT) Optional<List<Bytes>> statements,
      @JsonInclude(Include.NON_ABSENT) Optional<String> madeAloneBecause)
      implements LedgerRow {
    public ParameterSet(String actor, String fingerprint, boolean auditOnly, String pem) {
      this(actor, fingerprint, auditOnly, pem, Optional.empty(), Optional.empty());
    }

    /** None, or the CA's and then the witness's, checked to be a pair for this fingerprint. */
    public List<SetupStatement> checkedStatements() throws FormatException {
      if (statements.isEmpty()) {
        return List.of();
      }
      List<Bytes> both = statements.orElseThrow();
      FormatException.require(both.size() == 2, "it does not have two setup statements");
      SetupStatement ofCa = SetupStatement.decode(both.get(0));
      SetupStatement ofWitness = SetupStatement.decode(both.get(1));
      SetupStatement.requirePair(fingerprint, ofCa, ofWitness);
      return List.of(ofCa, ofWitness);
    }

    public Parameters parameters() throws FormatException {
      try {
        Parameters set = Parameters.read(Bytes.utf8(pem).toArray());
        FormatException.require(
            set.fingerprint().equals(fingerprint), "its parameters have another fingerprint");
        return set;
      } catch (InputException e) {
        throw new FormatException(e.getMessage());
      }
    }
  }

  /** A policy. The service's lists its offline routes, and a plugin's sets requireTicket. */
  @JsonTypeName("policy")
  record PolicyVersion(
      List<String> keyTypes,
      String maxTicketAge,
      Optional<Integer> maxAttempt,
      @JsonInclude(Include.NON_ABSENT) Optional<Integer> maxNewKeys,
      @JsonInclude(Include.NON_ABSENT) Optional<String> maxKeyAge,
      @JsonInclude(Include.NON_ABSENT) Optional<Boolean> requireTicket,
      Optional<List<String>> offlineRoutes,
      @JsonInclude(Include.NON_ABSENT) Optional<String> blocklist,
      @JsonInclude(Include.NON_ABSENT) Optional<List<Profile>> profiles,
      @JsonInclude(Include.NON_ABSENT) Optional<String> mode)
      implements LedgerRow {
    public static PolicyVersion ofPlugin(Policy policy) {
      return new PolicyVersion(
          policy.keyTypes().stream().map(KeyType::code).toList(),
          policy.maxTicketAge().toString(),
          policy.maxAttempt().stream().boxed().findFirst(),
          Optional.empty(),
          Optional.empty(),
          Optional.of(policy.requireTicket()),
          Optional.of(policy.requireTicket() ? List.of() : List.of(Decision.IMPORT)),
          Optional.empty(),
          Optional.empty(),
          Optional.empty());
    }

    public Optional<Profile> profile(String name) {
      return profiles.orElse(List.of()).stream().filter(one -> one.name().equals(name)).findFirst();
    }

    /**
     * A mode that is absent or unknown is enforce. step-ca knows no profile of ours, and the route
     * for any CA exists only to verify keys.
     */
    public Mode modeFor(String route, Optional<String> profile) {
      return profile
          .filter(name -> !route.equals("step-ca"))
          .flatMap(this::profile)
          .flatMap(Profile::mode)
          .or(() -> mode)
          .filter(text -> !route.equals(Decision.ANY_CA))
          .flatMap(text -> Text.constant(Mode.values(), text))
          .orElse(Mode.ENFORCE);
    }

    /** The verifier policy for a request that arrives by this route. */
    public Policy forRoute(String route) throws FormatException {
      try {
        Policy policy =
            Policy.DEFAULT
                .withKeyTypes(keyTypes.stream().map(KeyType::of).collect(Collectors.toSet()))
                .withMaxTicketAge(Duration.parse(maxTicketAge));
        if (requireTicket.isEmpty() && offlineRoutes.orElseThrow().contains(route)) {
          return policy;
        }
        policy = policy.withRequireTicket(requireTicket.orElse(true));
        return maxAttempt.map(policy::withMaxAttempt).orElse(policy);
      } catch (InputException | DateTimeException | NoSuchElementException e) {
        throw new FormatException("the policy has a value that no policy can take");
      }
    }
  }

  /** A requester that has no code. */
  @JsonTypeName("requester")
  record NewRequester(
      String requester,
      String label,
      String subject,
      List<String> names,
      Optional<Bytes> subjectDer,
      Optional<Bytes> namesDer)
      implements LedgerRow, Granting {}

  /** A ticket and the request for it, both in PEM. */
  @JsonTypeName("ticket")
  record NewTicket(
      String requester,
      String binding,
      int attempt,
      Optional<String> clientKey,
      String request,
      String ticket)
      implements LedgerRow {}

  /**
   * The decision on an enrollment, whose number is that of this row.
   *
   * @param first the earlier decision that verified this key
   * @param policy the row of the policy that was in force
   * @param disagreement how an imported record differs from what its request shows
   */
  @JsonTypeName("decision")
  record Decision(
      String route,
      String requester,
      String decision,
      String reason,
      boolean flagged,
      Optional<Long> first,
      Optional<Bytes> receipt,
      long policy,
      Optional<String> clientCertificate,
      Optional<String> clientKey,
      List<KeyFinding> findings,
      @JsonInclude(Include.NON_ABSENT) Optional<String> actor,
      @JsonInclude(Include.NON_ABSENT) Optional<String> disagreement,
      @JsonInclude(Include.NON_ABSENT) Optional<PluginRecord> imported,
      Facts report,
      Optional<Bytes> request,
      @JsonInclude(Include.NON_ABSENT) Optional<WithoutProof> withoutProof)
      implements LedgerRow {
    public static final String IMPORT = "import";
    public static final String ANY_CA = "any-ca";

    /** What the checks for weak keys found. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    public record KeyFinding(String check, String clause, boolean advisory, String message) {
      public static KeyFinding of(Finding found) {
        return new KeyFinding(found.check(), found.clause(), found.advisory(), found.toString());
      }
    }

    /** What the verifier found at the time. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    public record Facts(
        String verdict,
        String reason,
        Optional<String> mode,
        Optional<String> subject,
        List<String> names,
        Optional<String> keyType,
        Optional<String> keyHash,
        Optional<String> transcriptHash,
        Optional<String> parameters,
        Optional<Integer> attempt,
        Instant verifiedAt) {
      public static Facts of(Report report) {
        return new Facts(
            report.verdict().code(),
            report.reason(),
            report.mode().map(Report.Mode::code),
            report.subject(),
            report.names(),
            report.keyType().map(KeyType::code),
            report.keyHash(),
            report.transcriptHash(),
            report.parametersFingerprint(),
            report.attempt(),
            report.verifiedAt());
      }
    }

    /**
     * The outcome of {@link #verifyAgain}.
     *
     * @param verifier set up as it was for the decision
     * @param contradiction how the row is false, as a clause
     */
    public record Replay(
        Verifier verifier, Policy policy, Report report, Optional<String> contradiction) {}

    /**
     * Verifies the request again, as of this decision and under its policy. The caller must still
     * check that a renewal's Receipt is that of its first decision.
     */
    public Replay verifyAgain(List<Parameters> known, PolicyVersion inForce)
        throws FormatException {
      return DecisionCheck.run(this, known, inForce);
    }

    public boolean isAllowed() {
      return decision.equals(Code.ALLOWED.toString());
    }

    /**
     * Whether this relies on an earlier transcript. Imports do not: a plugin verifies each anew.
     */
    public boolean isRenewal() {
      return first.isPresent() && !route.equals(IMPORT);
    }

    /** Whether another CA authenticated the caller and issues on its own. */
    public boolean isHandedOver() {
      return route.equals(IMPORT) || route.equals("step-ca");
    }

    /** Whether the service sees a certificate for this only if someone hands it back. */
    public boolean takesCertificatesBack() {
      return route.equals(ANY_CA) || route.equals("step-ca");
    }

    /** An import is dated by the plugin's record, and any other decision by its row. */
    public Instant decidedAt(Instant recordedAt) {
      return imported.map(PluginRecord::time).orElse(recordedAt);
    }

    /** The plugin's record, if that alone says what the request was. */
    public Optional<PluginRecord> withoutRequest() {
      return imported.filter(record -> request.isEmpty());
    }

    /** What makes a second import of the same record add nothing. */
    public Optional<String> importIdentity() {
      return imported.map(record -> record.identity(request));
    }

    public byte[] requestFile() {
      return request.orElse(Bytes.EMPTY).toArray();
    }

    /** The fingerprint of the parameters that the transcript names, if the verifier had them. */
    public Optional<String> parameters() {
      return report
          .parameters()
          .filter(named -> !report.verdict().equals(Verdict.UNKNOWN_PARAMETERS.code()));
    }

    /** The key that this is about. Where a plugin had no request, its record names the key. */
    public Optional<Bytes> keyHash() throws FormatException {
      Optional<String> hash = withoutRequest().map(PluginRecord::keyHash).orElse(report.keyHash());
      return hash.isEmpty()
          ? Optional.empty()
          : Optional.of(StrictJson.hex("keyHash", hash.orElseThrow(), 32));
    }
  }

  /** A refusal whose request is not stored. No field holds text that the sender chose. */
  @JsonTypeName("refusal")
  record ShortRefusal(
      String route,
      String requester,
      String decision,
      boolean flagged,
      Optional<String> clientCertificate,
      String verdict,
      Optional<String> keyHash,
      Optional<String> requestHash,
      Optional<Integer> requestBytes)
      implements LedgerRow {}

  /**
   * A certificate, with those of its CAs unless it was imported or handed back.
   *
   * @param actor the account or the requester that handed it back
   */
  @JsonTypeName("certificate")
  record Issued(
      long enrollment,
      String issuer,
      String serial,
      Bytes certificate,
      List<Bytes> chain,
      @JsonInclude(Include.NON_ABSENT) Optional<String> actor)
      implements LedgerRow {
    /** The issuer of a certificate whose signature the service has not checked. */
    public static final String HANDED_BACK = "handed-back";

    public Issued(
        long enrollment, String issuer, String serial, Bytes certificate, List<Bytes> chain) {
      this(enrollment, issuer, serial, certificate, chain, Optional.empty());
    }

    public boolean wasHandedBack() {
      return issuer.equals(HANDED_BACK);
    }

    /** Checks the certificate against its request, and its signature if any CAs are given. */
    public Report audit(Verifier verifier, byte[] request, List<Bytes> cas) throws FormatException {
      String pem =
          cas.stream().map(ca -> FileKind.CERTIFICATE.pem(ca)).collect(Collectors.joining());
      try {
        return (cas.isEmpty() ? verifier : verifier.withIssuers(Bytes.utf8(pem).toArray()))
            .audit(request, certificate.toArray());
      } catch (InputException e) {
        throw new FormatException("the certificate or its chain cannot be read: " + e.getMessage());
      }
    }
  }

  /** The issuer has refused an allowed enrollment. */
  @JsonTypeName("not-issued")
  record NotIssued(long enrollment, String issuer, String reason) implements LedgerRow {}

  /** The CA has confirmed a revocation. Without a reason, it is a key compromise. */
  @JsonTypeName("revocation")
  record Revocation(long enrollment, String serial, Optional<String> reason) implements LedgerRow {}
}
