package org.kegver.cli.internal.inspect;

import java.util.List;
import java.util.stream.Stream;
import org.kegver.protocols.sibling.ClusterSummary;
import org.kegver.protocols.sibling.SharedKeySummary;
import org.kegver.protocols.sibling.SharedResharing;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.format.FileKind;

/** Explains the plan and the record of a resharing. */
final class ResharingFiles {
  private ResharingFiles() {}

  static Explanation plan(Bytes der) throws FormatException {
    SharedResharing plan = SharedResharing.read(der.toArray());
    return describe(
            new Explanation(
                FileKind.RESHARING_PLAN,
                der,
                "This is the plan of a resharing, which deals a shared key to new servers. It holds"
                    + " no secret, but any "
                    + plan.newCluster().threshold()
                    + " of the servers below will have the key."),
            plan)
        .meaning(
            Stream.concat(
                    Stream.of(
                        "Compare the fingerprint with every other operator, by another way than the files came. Each new server's operator must find their own certificate here."),
                    plan.warnings().stream())
                .toArray(String[]::new));
  }

  static Explanation record(Bytes der) throws FormatException {
    SharedResharing.Stored stored = SharedResharing.ofRecord(der);
    String state =
        stored.missing().isEmpty()
            ? "Every new server has signed that it stored its key share."
            : "It is in doubt, since it lacks the signature of "
                + String.join(" and ", stored.missing())
                + ".";
    return describe(
            new Explanation(
                FileKind.RESHARING_RECORD,
                der,
                "This is the record of a resharing. It holds no secret. " + state),
            stored.plan())
        .fact("New epoch", "epoch", stored.key().epoch())
        .fields(new Json().put("missing", stored.missing()));
  }

  private static Explanation describe(Explanation explanation, SharedResharing plan) {
    SharedKeySummary old = plan.oldKey();
    ClusterSummary cluster = plan.newCluster();
    return explanation
        .fact("Key hash", "keyHash", old.keyHash())
        .fact("Old epoch", "oldEpoch", old.epoch())
        .line("Old servers", "any " + old.threshold() + " of " + String.join(", ", old.servers()))
        .line("Dealers", String.join(", ", plan.dealers()))
        .fact("New threshold", "threshold", cluster.threshold())
        .line("New server", withFingerprints(cluster.servers()))
        .line("Client", withFingerprints(cluster.clients()))
        .fields(
            new Json()
                .put("dealers", plan.dealers())
                .put("servers", cluster.serverNames())
                .put(
                    "clients", cluster.clients().stream().map(ClusterSummary.Party::name).toList()))
        .fact("New cluster", "cluster", cluster.fingerprint())
        .fact("Fingerprint", "fingerprint", plan.fingerprint());
  }

  private static List<String> withFingerprints(List<ClusterSummary.Party> parties) {
    return parties.stream().map(party -> party + " " + party.fingerprint()).toList();
  }
}
