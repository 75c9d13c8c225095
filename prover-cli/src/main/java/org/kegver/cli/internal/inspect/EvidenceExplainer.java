package org.kegver.cli.internal.inspect;

import java.io.PrintWriter;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.TextLayout;
import org.kegver.cli.internal.verify.EvidenceView;
import org.kegver.evidence.sibling.archive.EvidenceArchive.Findings;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.sibling.base.Json;

/** Explains an evidence archive, and checks it, since an archive holds all that a check needs. */
final class EvidenceExplainer {
  private EvidenceExplainer() {}

  static Explanation explain(Findings findings) {
    boolean intact = findings instanceof Findings.Intact;
    Explanation explanation =
        new Explanation(
                "evidence",
                intact
                    ? "This is an evidence archive: a CA's record of one enrollment, with a proof that the record is in its ledger. Keep it confidential, as it holds the request."
                    : "This is a zip file, but not a sound evidence archive.")
            .fields(EvidenceView.json(findings))
            .line("Result", EvidenceView.headline(findings));
    if (findings instanceof Findings.Intact sound) {
      explanation
          .line("Route", sound.decision().route())
          .line("Renewal", sound.decision().isRenewal())
          .line("Checkpoint", sound.checkpoints().stream().map(EvidenceExplainer::line).toList())
          .fields(new Json().put("files", sound.sizes().keySet()))
          .line(
              "File",
              sound.sizes().entrySet().stream()
                  .map(file -> file.getKey() + ", " + TextLayout.size(file.getValue()))
                  .toList())
          .text(PrintWriter::println);
    }
    return explanation
        .text(out -> EvidenceView.print(out, findings))
        .status(EvidenceView.isGood(findings) ? Exit.OK : Exit.REJECTED);
  }

  private static String line(Checkpoint signed) {
    return "row " + signed.seq() + " at " + signed.time() + ": " + signed.hash().hex();
  }
}
