package org.kegver.client.sibling;

import java.util.List;
import java.util.Optional;
import org.kegver.client.sibling.ServiceClient.RevocationOrder;
import org.kegver.client.sibling.ServiceClient.RevocationResult;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.pkix.Certificate;

/** Sends an order to revoke, and reads what became of it. */
final class RevocationCall {
  private RevocationCall() {}

  static RevocationResult send(HttpsCaller caller, Credential credential, RevocationOrder order) {
    Json body =
        new Json()
            .put("reason", order.reason())
            .put("onlyThisKey", order.onlyThisKey())
            .put("dryRun", order.dryRun());
    order.serial().ifPresent(number -> body.put("serial", Certificate.serialHex(number)));
    order.requester().ifPresent(id -> body.put("requester", id));
    try {
      ServiceAnswer.Members json =
          caller.postRepeatable("/api/v1/revocations", "application/json", body.toString()).json();
      return new RevocationResult(
          Optional.of(
              new RevocationResult.Totals(
                  json.number("revoked"), json.number("owed"), json.number("elsewhere"))),
          json.items("certificates").stream().map(RevocationCall::entry).toList());
    } catch (ServiceException.Failed e) {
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
