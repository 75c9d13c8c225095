package org.kegver.web.internal.api;

import java.util.ArrayList;
import java.util.List;
import org.kegver.protocols.sibling.status.ClusterStatus;
import org.kegver.web.internal.issuer.ShareServerWatch;

/** What anyone may know of a shared CA key's servers, which leaves out names and addresses. */
record ShareServerCount(
    String ca, boolean present, int answering, int servers, int threshold, List<String> warnings) {
  static ShareServerCount of(ShareServerWatch.Report report) {
    ClusterStatus status = report.status();
    List<String> warnings = new ArrayList<>();
    if (!status.missing().isEmpty()) {
      warnings.add("Only " + status.summary() + ".");
    }
    if (status.seesOtherEpoch()) {
      warnings.add("A share server seems to hold another epoch than the service.");
    }
    if (status.unusedFiles().isPresent()) {
      warnings.add("The key's folder has new files that are not in use.");
    }
    return new ShareServerCount(
        report.caId(),
        report.isPresentCa(),
        status.answering(),
        status.servers().size(),
        status.threshold(),
        warnings);
  }
}
