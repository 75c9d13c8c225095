package org.kegver.cli.internal.inspect;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.kegver.Parameters;
import org.kegver.Report;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.cli.internal.verify.CaRecords;
import org.kegver.cli.internal.verify.VerifierOptions;
import org.kegver.evidence.sibling.archive.EvidenceArchive;
import org.kegver.evidence.sibling.archive.EvidenceArchive.Findings;
import org.kegver.protocols.sibling.ClusterSummary;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.setup.Witnesses;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code kegver inspect}. */
@Command(
    name = "inspect",
    description = {
      "Explain any file of KEGVER's in plain words. No secret is shown.",
      "With the CA's parameters, a request or a ticket is also verified."
    },
    footer = {
      "",
      "Examples:",
      "  kegver inspect --params params.pem request.pem",
      "  kegver inspect certificate.pem"
    })
public final class InspectCommand extends ShellCommand {
  @Mixin VerifierOptions options = new VerifierOptions();

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @CommandLine.Parameters(paramLabel = "FILE", description = "The file; - is standard input.")
  Path file;

  @Override
  public Integer call() {
    List<Parameters> parameters = options.parameters(shell);
    Witnesses witnesses = options.witnesses(shell, file);
    Function<byte[], Report> verifier = options.verifier(shell, parameters, witnesses);
    Function<byte[], Findings> evidence = options.evidence(shell, parameters, witnesses);
    Explanation explanation =
        shell.read(
            file,
            content ->
                EvidenceArchive.isZip(content)
                    ? EvidenceExplainer.explain(evidence.apply(content))
                    : explain(content, parameters, witnesses, verifier));
    if (json) {
      shell.out().println(new Json().put("file", file).putAll(explanation.json()));
    } else {
      explanation.print(shell.out());
    }
    return explanation.status();
  }

  private Explanation explain(
      byte[] content,
      List<Parameters> parameters,
      Witnesses witnesses,
      Function<byte[], Report> verifier)
      throws FormatException {
    Optional<String> advice = CaRecords.advice(content);
    if (advice.isPresent()) {
      throw new FormatException(advice.orElseThrow());
    }
    options.refusePinsOfArchives();
    Optional<ClusterSummary> cluster = ClusterSummary.read(content);
    if (cluster.isPresent()) {
      requireRequestOptionsAbsent("a cluster's configuration");
      requireNoWitness(witnesses, "a cluster's configuration");
      return SharedFiles.cluster(cluster.orElseThrow());
    }
    UserFile read = UserFile.read(content);
    // FileKind lists the most informative kinds first, so a request wins over a key beside it.
    FileKind kind = read.kinds().stream().min(Comparator.naturalOrder()).orElseThrow();
    if (kind != FileKind.REQUEST) {
      requireRequestOptionsAbsent(kind.description());
    }
    options.requireParametersForChecks();
    if (kind == FileKind.REQUEST && witnesses.arePinned()) {
      options.requireParameters();
    } else if (kind != FileKind.PARAMETERS && kind != FileKind.SETUP_STATEMENT) {
      requireNoWitness(witnesses, kind.description());
    }
    List<Bytes> items = read.all(kind);
    // The finding on a first set would pass for one on all the sets in the file.
    Bytes der =
        kind == FileKind.PARAMETERS && witnesses.arePinned() ? read.one(kind) : items.get(0);
    Explanation explanation =
        switch (kind) {
          case REQUEST -> RequestExplainer.explain(content, verifier.apply(content), parameters);
          case PARAMETERS ->
              ProtocolFiles.parameters(
                  der, options.time(shell), new SetupExplainer(witnesses, parameters));
          case SETUP_STATEMENT -> new SetupExplainer(witnesses, parameters).statement(der);
          case TICKET_REQUEST -> ProtocolFiles.ticketRequest(der);
          case TICKET -> ProtocolFiles.ticket(der, parameters);
          case STATE -> ProtocolFiles.state(der);
          case TRAPDOOR -> ProtocolFiles.trapdoor(der);
          case SHARE -> SharedFiles.share(der);
          case SHARED_PUBLIC_KEY -> SharedFiles.publicKey(der);
          case RESHARING_PLAN -> ResharingFiles.plan(der);
          case RESHARING_RECORD -> ResharingFiles.record(der);
          case BARE_SHARE, BARE_SHARED_PUBLIC_KEY -> SharedFiles.bare(kind, der);
          case UNBALANCED_KEY, UNBALANCED_PUBLIC_KEY -> ProtocolFiles.unbalancedKey(kind, der);
          case CERTIFICATE -> StandardFiles.certificate(der);
          case RECEIPT -> StandardFiles.receipt(der);
          case PRIVATE_KEY -> StandardFiles.privateKey(der, parameters);
          case UNKNOWN ->
              throw new FormatException(
                  "this file is damaged, or of a kind that KEGVER does not know");
          default -> StandardFiles.other(kind, der);
        };
    List<String> others =
        read.kinds().stream()
            .filter(other -> other != kind || items.size() > 1)
            .map(
                other ->
                    other == kind
                        ? "more of this kind; only the first is shown"
                        : other.description())
            .toList();
    return explanation.list("The file also holds", "alsoHolds", others);
  }

  private static void requireNoWitness(Witnesses witnesses, String kind) throws FormatException {
    FormatException.require(
        !witnesses.arePinned(),
        "this is "
            + kind
            + "; --witness is only for a request, an evidence archive, parameters or a setup statement");
  }

  private void requireRequestOptionsAbsent(String kind) throws FormatException {
    FormatException.require(
        !options.needsRequest(),
        "this is " + kind + "; --cert and the policy's options are only for a certificate request");
  }
}
