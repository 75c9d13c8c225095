package org.kegver.evidence.sibling.ledger;

import java.util.List;
import java.util.Optional;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Json;

/**
 * Whose JWT was accepted. It holds nothing with which to authenticate.
 *
 * <p>A workload, such as a service account, is a requester that has no names and exists so that it
 * can be disabled. Each of its instances, such as a pod, is a requester with names and with limits
 * of its own, whose id begins with the workload's.
 *
 * @param instance empty if the token does not tell its holders apart
 */
public record WorkloadIdentity(String iss, String aud, String sub, Optional<String> instance) {
  private static final String PREFIX = "jwt-";
  private static final int DIGITS = 32;

  /** Whether this is the id of a workload or of one of its instances. */
  public static boolean owns(String requesterId) {
    return requesterId.startsWith(PREFIX);
  }

  /** The id of the workload, if this is the id of one of its instances. */
  public static Optional<String> workloadOf(String requesterId) {
    int length = PREFIX.length() + DIGITS;
    return owns(requesterId) && requesterId.length() > length
        ? Optional.of(requesterId.substring(0, length))
        : Optional.empty();
  }

  public String workloadId() {
    return PREFIX + digest(new Json().put("iss", iss).put("aud", aud).put("sub", sub));
  }

  /** A requester's grant never changes, so other names or another profile give another id. */
  public String instanceId(List<String> names, Optional<String> profile) {
    Json grant = new Json().put("instance", instance).put("names", names).put("profile", profile);
    return workloadId() + "-" + digest(grant);
  }

  private static String digest(Json fields) {
    return Bytes.utf8(fields.toString()).sha256().hex().substring(0, DIGITS);
  }
}
