package org.kegver.web.internal.workload;

import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.evidence.sibling.ledger.LedgerAction;
import org.kegver.evidence.sibling.ledger.WorkloadIdentity;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.requester.Caller;
import org.kegver.web.internal.requester.Grant;
import org.kegver.web.internal.requester.Requesters;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/** Identifies a requester by its JWT. Each call's names come from its token, never from a table. */
@Component
public final class Workloads {
  private final JwtIssuers issuers;
  private final Requesters requesters;
  private final Ledger ledger;

  Workloads(
      JwtSettings settings, DataFolder folder, Clock clock, Requesters requesters, Ledger ledger) {
    settings
        .issuers()
        .forEach(
            (name, entry) -> {
              if (!entry.profile().isEmpty()
                  && requesters.profiles().find(entry.profile()).isEmpty()) {
                throw new InputException(
                    "kegver.jwt.issuers."
                        + name
                        + ".profile must be one of "
                        + requesters.profiles().names());
              }
            });
    this.issuers = new JwtIssuers(settings, folder, clock, IssuerKeys.PAUSE);
    this.requesters = requesters;
    this.ledger = ledger;
  }

  /** A JWT has dots between its parts, and no code or account's token has one. */
  public static boolean isJwt(String secret) {
    return secret.contains(".");
  }

  public Caller identify(String token) {
    LedgerAction.AdmitWorkload row = issuers.admit(token);
    if (requesters.find(row.requester()).isEmpty()) {
      ledger.run(writer -> register(writer, row));
    }
    return new Caller(
        row.requester(), new Grant(row.granted(), List.of(), row.profile()), Optional.empty());
  }

  private void register(Ledger.Writer writer, LedgerAction.AdmitWorkload row) {
    WorkloadIdentity identity = row.identity();
    String label = row.issuer() + ": " + identity.sub();
    if (requesters.ensure(writer, identity.workloadId(), label, Grant.NOTHING).disabled()) {
      throw new Refusal(
          HttpStatus.FORBIDDEN,
          "requester-disabled",
          "An administrator has disabled this workload.");
    }
    if (requesters.find(row.requester()).isEmpty()) {
      writer.append(row);
    }
  }
}
