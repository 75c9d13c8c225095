package org.kegver.evidence.sibling.ledger;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

/**
 * An action by a person or by the service itself. Its row has the kind {@code action}, and its name
 * is in a field.
 */
@JsonPropertyOrder({"actor", "action"})
public sealed interface LedgerAction extends LedgerRow {
  @JsonProperty
  default String action() {
    return LedgerEntry.nameOf(getClass());
  }

  /** An action that sets an account's password or token. */
  interface OnAccount {
    String account();
  }

  /** Makes a requester with an enrollment code. */
  @JsonTypeName("create-code")
  record CreateCode(
      String actor,
      String requester,
      String label,
      String subject,
      List<String> names,
      Instant expiresAt,
      int uses,
      Optional<Bytes> subjectDer,
      Optional<Bytes> namesDer,
      @JsonInclude(Include.NON_ABSENT) Optional<List<String>> patterns,
      @JsonInclude(Include.NON_ABSENT) Optional<String> profile,
      @JsonInclude(Include.NON_ABSENT) Optional<String> team)
      implements LedgerAction, Granting {}

  /**
   * Makes a requester for one instance of a workload, at its first JWT.
   *
   * @param issuer the name of its entry in the settings
   * @param claims those that the templates use
   */
  @JsonTypeName("admit-workload")
  record AdmitWorkload(
      String actor,
      String requester,
      String issuer,
      WorkloadIdentity identity,
      List<String> templates,
      Map<String, String> claims,
      List<String> names,
      Optional<String> profile)
      implements LedgerAction, Granting {
    /** The one row that follows from a token and its issuer's settings. */
    public static AdmitWorkload of(
        String issuer,
        WorkloadIdentity identity,
        List<String> templates,
        Map<String, String> claims,
        Optional<String> profile)
        throws FormatException {
      List<String> names = NameTemplate.fill(templates, claims).texts();
      String id = identity.instanceId(names, profile);
      return new AdmitWorkload(
          identity.workloadId(), id, issuer, identity, templates, claims, names, profile);
    }

    @Override
    public String label() {
      return issuer + ": " + identity.sub() + ", instance " + identity.instance().orElse("(any)");
    }

    @Override
    public String subject() {
      return "";
    }

    @Override
    public Optional<Bytes> subjectDer() {
      return Optional.empty();
    }

    /** A template gives only plain ASCII, so the text of the names is exact. */
    @Override
    public Optional<Bytes> namesDer() {
      return Optional.empty();
    }
  }

  /** Resets a requester's count of attempts to 0. The row holds the previous count. */
  @JsonTypeName("reset-attempts")
  record ResetAttempts(String actor, String requester, int attempts) implements LedgerAction {}

  /** Disables a requester, so that neither its code nor its certificates authenticate. */
  @JsonTypeName("disable-requester")
  record DisableRequester(String actor, String requester) implements LedgerAction {}

  /** Lets a requester's code expire at this row. */
  @JsonTypeName("end-code")
  record EndCode(String actor, String requester) implements LedgerAction {}

  /** Marks a key as compromised, which blocks it permanently. */
  @JsonTypeName("mark-compromised")
  record MarkCompromised(String actor, String keyHash, String reason) implements LedgerAction {}

  /**
   * Orders a revocation. It has no serial while the certificate is being issued.
   *
   * @param firstAt the time of the lost row, if this one repeats it after a restore
   */
  @JsonTypeName("revoke")
  record Revoke(
      String actor,
      long enrollment,
      Optional<String> serial,
      String reason,
      Optional<Instant> firstAt)
      implements LedgerAction {
    public Revoke(String actor, long enrollment, Optional<String> serial, String reason) {
      this(actor, enrollment, serial, reason, Optional.empty());
    }
  }

  /**
   * Repeats the revocation of a certificate whose enrollment was lost in a restore.
   *
   * @param ca the id of the CA that signed it, unless it was imported
   * @param firstAt when it was first revoked
   */
  @JsonTypeName("revoke-lost")
  record RevokeLost(
      String actor,
      String issuer,
      Optional<String> ca,
      Bytes certificate,
      String reason,
      Instant firstAt)
      implements LedgerAction {}

  /**
   * An administrator states that the CA which issued an enrollment's certificate has revoked it.
   *
   * @param serials of the enrollment's unexpired certificates; empty if the service has seen none
   * @param reason that of the order which this settles
   * @param note the administrator's own words, such as the number of the order at that CA
   */
  @JsonTypeName("record-revocation")
  record RecordRevocation(
      String actor, long enrollment, List<String> serials, String reason, String note)
      implements LedgerAction {}

  /** Ends every ticket that no key has used so far. */
  @JsonTypeName("end-tickets")
  record EndTickets(String actor) implements LedgerAction {}

  /** Distrusts the keys that were verified under a set from this time on. */
  @JsonTypeName("distrust-parameters")
  record DistrustParameters(String actor, String fingerprint, Instant from, String reason)
      implements LedgerAction {}

  /** Adds an account. Only a team's has patterns and profiles. */
  @JsonTypeName("create-account")
  record CreateAccount(
      String actor,
      String account,
      String role,
      @JsonInclude(Include.NON_ABSENT) Optional<List<String>> patterns,
      @JsonInclude(Include.NON_ABSENT) Optional<List<String>> profiles)
      implements LedgerAction, OnAccount {}

  /** Ends a batch of imported rows. */
  @JsonTypeName("import")
  record Import(String actor, long firstRow) implements LedgerAction {}

  /** Begins a backup. */
  @JsonTypeName("backup")
  record Backup(String actor) implements LedgerAction {}

  /** Accepts a restored database, with the newest checkpoint that it lacks if one was kept. */
  @JsonTypeName("accept-restore")
  record AcceptRestore(String actor, long lastRow, Optional<Checkpoint> lost)
      implements LedgerAction {}

  /** Sets an account's password. After a restore, it has the time of the row that it repeats. */
  @JsonTypeName("set-password")
  record SetPassword(String actor, String account, Optional<Instant> firstAt)
      implements LedgerAction, OnAccount {
    public SetPassword(String actor, String account) {
      this(actor, account, Optional.empty());
    }
  }

  /** Replaces an account's token. After a restore, it has the time of the row that it repeats. */
  @JsonTypeName("new-token")
  record NewToken(String actor, String account, Optional<Instant> firstAt)
      implements LedgerAction, OnAccount {
    public NewToken(String actor, String account) {
      this(actor, account, Optional.empty());
    }
  }

  /** Removes an account's token. After a restore, it has the time of the row that it repeats. */
  @JsonTypeName("remove-token")
  record RemoveToken(String actor, String account, Optional<Instant> firstAt)
      implements LedgerAction {}

  /** Shuts an account out. */
  @JsonTypeName("disable-account")
  record DisableAccount(String actor, String account) implements LedgerAction {}

  /** Lets an account in again. */
  @JsonTypeName("enable-account")
  record EnableAccount(String actor, String account) implements LedgerAction {}

  /** A built-in CA's key is gone, so its revocations are on no CRL any more. */
  @JsonTypeName("lose-ca-key")
  record LoseCaKey(String actor, String ca) implements LedgerAction {}

  /** The service has found that its tables differ from the chain. */
  @JsonTypeName("stop-issuing")
  record StopIssuing(String actor, String reason) implements LedgerAction {}

  /**
   * The tables were derived from the chain anew, which ends a stop.
   *
   * @param tablesVersion the version of the rules by which they were derived
   */
  @JsonTypeName("rebuild")
  record Rebuild(String actor, List<String> differences, Optional<Integer> tablesVersion)
      implements LedgerAction {
    /** The actor of the rebuild that a new version does at its first start. */
    public static final String UPGRADE = "(upgrade)";
  }
}
