package org.kegver.client.sibling;

import java.io.InputStream;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.pkix.Certificate;

/** The calls to a service that need no folder. Each may throw {@link ServiceException}. */
public final class ServiceClient {
  private static final String JSON = "application/json";
  private static final String IMPORT = "/api/v1/admin/import";

  private final HttpsCaller caller;
  private final Credential credential;

  /** What to revoke. With no serial or requester, it is the caller's own certificate lineage. */
  public record RevocationOrder(
      String reason,
      Optional<BigInteger> serial,
      Optional<String> requester,
      boolean onlyThisKey,
      boolean dryRun) {}

  /**
   * What became of a revocation.
   *
   * @param totals empty if only the status of the holder's own certificate is known
   */
  public record RevocationResult(Optional<Totals> totals, List<Entry> certificates) {
    /**
     * The service's counts.
     *
     * @param owed those that no CRL is known to list yet
     * @param elsewhere enrollments whose certificate another CA issued, unseen by the service
     */
    public record Totals(long revoked, long owed, long elsewhere) {}

    /**
     * One certificate.
     *
     * @param revokedAt empty if a dry run has left it valid
     * @param already whether it was revoked before this call
     */
    public record Entry(
        Optional<Long> enrollment,
        String serial,
        String subject,
        String reason,
        Optional<String> revokedAt,
        boolean owed,
        boolean already) {}
  }

  /** A key that the service has verified, and the last time at which a certificate may begin. */
  public record RecordedKey(long enrollment, String certifyUntil) {}

  /** A backup, in a folder on the service's machine. */
  public record BackupResult(String folder, boolean hasDatabase) {}

  /** What the service did with one imported item, and why. */
  public record ImportResult(String outcome, String reason) {}

  /**
   * Joint parameters that the service has.
   *
   * @param currentFrom empty if they are current, or only stand in for a set that is distrusted
   */
  public record InstalledParameters(
      String fingerprint, boolean added, boolean current, Optional<String> currentFrom) {}

  public ServiceClient(ClientContext context, ServiceAddress service, Credential credential) {
    this.caller = new HttpsCaller(context, service, credential);
    this.credential = credential;
  }

  public ServiceAddress address() {
    return caller.service();
  }

  /** The share never leaves memory, so a run that is killed leaves nothing to use twice. */
  public Prover.Result makeKey(KeyChoices choices) {
    RequesterGrant grant = RequesterGrant.of(caller);
    grant.requireNames(choices);
    TicketedShare ticketed =
        TicketedShare.fetch(caller, choices.completedBy(grant, KeyType.RSA_2048));
    return caller
        .context()
        .during(KeyChoices.MAKING_THE_KEY, () -> ticketed.share().finish(ticketed.ticket()));
  }

  /** Has the service verify and record a key for any CA. A repetition spends nothing. */
  public RecordedKey recordKey(String requestPem) {
    try {
      ServiceAnswer.Members json =
          caller.postRepeatable("/api/v1/keys", "application/pkcs10", requestPem).json();
      return new RecordedKey(json.number("enrollment"), json.text("certifyUntil"));
    } catch (ServiceException.Failed e) {
      throw e.advise("the key and its request are kept, so run the same command again to finish");
    }
  }

  public RevocationResult revoke(RevocationOrder order) {
    Json body =
        new Json()
            .put("reason", order.reason())
            .put("onlyThisKey", order.onlyThisKey())
            .put("dryRun", order.dryRun());
    order.serial().ifPresent(number -> body.put("serial", Certificate.serialHex(number)));
    order.requester().ifPresent(id -> body.put("requester", id));
    try {
      ServiceAnswer.Members json =
          caller.postRepeatable("/api/v1/revocations", JSON, body.toString()).json();
      return new RevocationResult(
          Optional.of(
              new RevocationResult.Totals(
                  json.number("revoked"), json.number("owed"), json.number("elsewhere"))),
          json.items("certificates").stream().map(ServiceClient::entry).toList());
    } catch (ServiceException.Failed e) {
      if (e.kind == ServiceException.Failed.Kind.UNTRUSTED) {
        throw e.advise(
            "if the service has a new TLS certificate, repeat this revocation with --ca-file or"
                + " --ca-fingerprint");
      }
      throw order.dryRun()
          ? e
          : e.advise("the revocation is not confirmed, so run the same command again");
    } catch (ServiceException.Refused e) {
      // A revoked certificate gets 401, also on the retry of a revocation whose answer was lost.
      if (e.status == 401 && credential instanceof Credential.ClientCertificate own) {
        Certificate certificate = own.key().certificate();
        if (CertificateStatus.ask(caller.context(), caller.service(), certificate)
            instanceof CertificateStatus.Revoked revoked) {
          return alreadyRevoked(certificate, revoked, order);
        }
      }
      throw e;
    }
  }

  /**
   * Makes all of the enrollment codes or none.
   *
   * @param devices the items of the route's list {@code codes}
   * @param place says where the device with this index came from, for a refusal
   * @return a table of the secret codes, whose first row names its columns
   */
  public List<List<String>> makeCodes(List<Json> devices, IntFunction<String> place) {
    List<ServiceAnswer.Members> codes;
    try {
      codes =
          caller
              .post("/api/v1/admin/codes", JSON, new Json().put("codes", devices).toString())
              .json()
              .items("codes");
    } catch (ServiceException.Refused e) {
      boolean placed = e.index >= 0 && e.index < devices.size();
      throw placed
          ? new ServiceException.Refused(
              place.apply(e.index) + ": " + e.getMessage(), e.status, e.code, e.index)
          : e;
    } catch (ServiceException.Failed e) {
      throw e.isAnswerLost()
          ? e.advise("any codes that it made are known to nobody, so run the same command again")
          : e;
    }
    if (codes.size() != devices.size()) {
      throw address().failure("did not send one code for each device");
    }
    // The code comes first, where `cut` finds it whatever the other cells hold.
    List<List<String>> table = new ArrayList<>();
    table.add(List.of("code", "label", "subject", "names", "expiresAt", "uses", "requester"));
    for (ServiceAnswer.Members code : codes) {
      table.add(
          List.of(
              code.text("code"),
              code.text("label"),
              code.text("subject"),
              String.join(" ", code.texts("names")),
              code.text("expiresAt"),
              Long.toString(code.number("uses")),
              code.text("requester")));
    }
    return table;
  }

  public BackupResult backUp() {
    ServiceAnswer.Members made = caller.post("/api/v1/admin/backups", JSON, "").json();
    return new BackupResult(made.text("folder"), made.flag("database"));
  }

  /**
   * The ledger's lines, of any length. Reading throws {@link ServiceException} if they break off.
   */
  public InputStream ledger() {
    return caller.stream("/api/v1/ledger");
  }

  /** The zip file for the audit of these days. Reading fails as that of {@link #ledger} does. */
  public InputStream pack(LocalDate from, LocalDate to) {
    return caller.stream("/api/v1/ledger/pack?from=" + from + "&to=" + to);
  }

  /** Takes the parameters, their ticket key and both statements. A repetition changes nothing. */
  public InstalledParameters installParameters(String pem) {
    ServiceAnswer.Members json =
        caller
            .postRepeatable("/api/v1/admin/parameters/joint", "application/x-pem-file", pem)
            .json();
    return new InstalledParameters(
        json.text("fingerprint"),
        json.flag("added"),
        json.flag("current"),
        json.optionalText("currentFrom"));
  }

  public void importParameters(String pem) {
    caller.postRepeatable(IMPORT, JSON, new Json().put("parameters", pem).toString());
  }

  /** Imports a batch of this many records or certificates, and gives a result for each. */
  public List<ImportResult> importBatch(Json batch, int count) {
    return results(IMPORT, batch, count);
  }

  /** As {@link #importBatch}, for a requester's own certificates. */
  public List<ImportResult> handBack(Json batch, int count) {
    return results("/api/v1/certificates", batch, count);
  }

  private List<ImportResult> results(String route, Json batch, int count) {
    List<ServiceAnswer.Members> results =
        caller.postRepeatable(route, JSON, batch.toString()).json().items("results");
    if (results.size() != count) {
      throw address().failure("did not send one result for each item");
    }
    return results.stream()
        .map(result -> new ImportResult(result.text("outcome"), result.text("reason")))
        .toList();
  }

  private static RevocationResult alreadyRevoked(
      Certificate own, CertificateStatus.Revoked status, RevocationOrder order) {
    boolean another = order.serial().filter(serial -> !serial.equals(own.serial())).isPresent();
    if (another || (isCompromise(order.reason()) && !isCompromise(status.reason()))) {
      throw new ServiceException.Refused(
          "your certificate %s, and is no credential; ask an administrator for this revocation"
              .formatted(status.clause()));
    }
    return new RevocationResult(
        Optional.empty(),
        List.of(
            new RevocationResult.Entry(
                Optional.empty(),
                own.serialHex(),
                own.subject().text(),
                status.reason(),
                Optional.of(status.time()),
                status.owed(),
                true)));
  }

  /** The service ignores case and hyphens in a reason. */
  private static boolean isCompromise(String name) {
    return name.replaceAll("[^A-Za-z]", "").equalsIgnoreCase("keyCompromise");
  }

  private static RevocationResult.Entry entry(ServiceAnswer.Members item) {
    return new RevocationResult.Entry(
        Optional.of(item.number("enrollment")),
        item.text("serial"),
        item.text("subject"),
        item.text("reason"),
        item.optionalText("revokedAt"),
        item.flag("owed"),
        item.flag("already"));
  }
}
