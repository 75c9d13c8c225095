package org.kegver.web.internal.pages;

import java.util.ArrayList;
import java.util.List;
import org.kegver.protocols.sibling.status.ClusterStatus;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.issuer.ShareServerWatch;
import org.springframework.stereotype.Component;

/** What the overview says about the servers of shared CA keys. */
@Component
record ShareServerAttention(ShareServerWatch watch) {
  /** One sentence for each key, whether or not a server is missing. */
  List<String> counts() {
    return watch.reports().stream().map(report -> count(report) + ".").toList();
  }

  List<Attention> items() {
    List<Attention> items = new ArrayList<>();
    for (ShareServerWatch.Report report : watch.reports()) {
      ClusterStatus status = report.status();
      if (!status.missing().isEmpty()) {
        items.add(
            new Attention(status.hasEnough() ? "note" : "bad", count(report), note(report), ""));
      }
      if (status.unusedFiles().isPresent()) {
        String title = "The new files of the key of " + report.caName() + " are not in use";
        items.add(
            new Attention("note", title, Text.sentence(status.unusedFiles().orElseThrow()), ""));
      }
    }
    return items;
  }

  private static String count(ShareServerWatch.Report report) {
    return "For %s%s, %s"
        .formatted(
            report.isPresentCa() ? "" : "the earlier CA ",
            report.caName(),
            report.status().summary());
  }

  private static String note(ShareServerWatch.Report report) {
    ClusterStatus status = report.status();
    List<String> sentences = new ArrayList<>();
    status.missing().forEach(server -> sentences.add("The server " + server + "."));
    if (status.seesOtherEpoch()) {
      sentences.add(Text.sentence(ClusterStatus.OTHER_EPOCH_REMEDY));
    }
    if (!status.hasEnough() && !report.isPresentCa()) {
      sentences.add("Its CRL cannot be signed.");
    }
    return String.join(" ", sentences);
  }
}
