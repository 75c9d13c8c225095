package org.kegver.cli.internal.ledger;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.cli.internal.remote.AccountOptions;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.ProgressLine;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.cli.internal.shell.TextLayout;
import org.kegver.cli.internal.verify.CaRecords;
import org.kegver.cli.internal.verify.LedgerKeyOptions;
import org.kegver.cli.internal.verify.OrderedWorkers;
import org.kegver.client.sibling.ServiceClient;
import org.kegver.evidence.sibling.ledger.LedgerCheck;
import org.kegver.evidence.sibling.ledger.LedgerCheck.Fault;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.io.FileErrors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify",
    description = {
      "Verify a whole ledger, from the service or from an export.",
      "It names the first row that was changed, dropped or reordered, and those that break the service's rules, and then exits with 1."
    },
    footer = {
      "",
      "Examples:",
      "  kegver ledger verify --ledger-key ledger.pem --checkpoints kept.jsonl \\",
      "      ledger.jsonl",
      "  kegver ledger verify --ca https://ca.example.org:8443 --ca-file tls.pem \\",
      "      --token-file token.txt --ledger-key ledger.pem"
    })
final class LedgerVerifyCommand extends ShellCommand {
  private static final int MAX_FAULTS = 100;

  private final List<Fault> faults = new ArrayList<>();
  private long falseRecords;

  @Mixin AccountOptions account = new AccountOptions();
  @Mixin LedgerKeyOptions keys = new LedgerKeyOptions();

  @Option(
      names = "--checkpoints",
      paramLabel = "FILE",
      description = "Checkpoints that were kept elsewhere. Repeat it for more.")
  List<Path> checkpoints = new ArrayList<>();

  @Option(
      names = "--chain-only",
      description = "Check the hashes and signatures, and verify no transcript again.")
  boolean chainOnly;

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Parameters(
      arity = "0..1",
      paramLabel = "EXPORT",
      description = "An export, in place of --ca; - is standard input.")
  @Nullable Path file;

  @Override
  public Integer call() {
    if (account.ca.isGiven() == (file != null)) {
      throw new InputException("give either an export or --ca URL");
    }
    LedgerCheck chain = new LedgerCheck(keys.keys(shell));
    checkpoints.forEach(kept -> CaRecords.readCheckpoints(shell, kept, chain::keep));

    try (ProgressLine progress = shell.progress()) {
      OrderedWorkers.<Supplier<Optional<Fault>>, Optional<Fault>>map(
          work ->
              follow(
                  chain,
                  entry -> {
                    progress.update("Checked " + Text.count(entry.seq(), "row"));
                    if (!chainOnly) {
                      work.accept(chain.checkRecord(entry));
                    }
                  }),
          Supplier::get,
          fault -> fault.filter(found -> ++falseRecords <= MAX_FAULTS).ifPresent(faults::add));
    }

    faults.sort(Comparator.comparingLong(Fault::row));
    report(chain);
    return faults.isEmpty() ? Exit.OK : Exit.REJECTED;
  }

  private void follow(LedgerCheck chain, Consumer<LedgerEntry> linked) {

    if (file != null) {
      try {
        CaRecords.read(
            shell, file, true, (name, in) -> chain.run(in, linked).ifPresent(faults::add));
        return;
      } catch (IOException e) {
        throw FileErrors.cannotRead(file, e);
      } catch (InputException e) {
        throw e.in(file.toString());
      }
    }
    ServiceClient client = account.client(shell);
    try (InputStream in = client.ledger()) {
      chain.run(in, linked).ifPresent(faults::add);
    } catch (IOException | InputException e) {
      throw client.address().failure("sent no ledger that this release can read");
    }
  }

  private void report(LedgerCheck chain) {
    List<String> open = new ArrayList<>();
    if (faults.isEmpty()) {
      open.addAll(chain.notProved());
      open.add(
          chainOnly
              ? "That the recorded verdicts are right and the rules were kept: no transcript was verified again."
              : "That the parameters in the ledger are the ones that the CA published; compare their fingerprints.");
      open.add(
          "That the pages show what the rows say: they read other tables, which kegver database compare checks.");
    }
    PrintWriter out = shell.out();
    if (json) {
      out.println(
          new Json()
              .put("status", faults.isEmpty() ? "ok" : "rejected")
              .put("rows", chain.rows())
              .put("hash", chain.hash().hex())
              .put("ledgerKeys", chain.keys())
              .put("keyPinned", chain.pinsKey())
              .put("keptThrough", chain.lastKept())
              .put("requestsVerified", chain.requests())
              .put("parameterSets", chain.fingerprints())
              .put("falseRecords", falseRecords)
              .put("faults", faults.stream().map(Fault::json).toList())
              .put("notProved", open));
    } else if (faults.isEmpty()) {
      boolean anchored = chain.pinsKey() || chain.lastKept() > 0;
      out.println(
          (anchored ? "ok: " : "ok, but only against itself: ")
              + Text.count(chain.rows(), "row")
              + ", "
              + Text.count(chain.requests(), "request")
              + " verified again");
      out.println("  Hash:       " + chain.hash().hex());
      chain
          .keys()
          .forEach(
              key ->
                  out.println("  Ledger key: " + key + (chain.pinsKey() ? "" : " (not pinned)")));
      chain.fingerprints().forEach(set -> out.println("  Parameters: " + set));
      TextLayout.list(out, "Not proved", open);
    } else {
      for (Fault fault : faults) {
        out.println(fault.kind() + ": row " + fault.row());
        TextLayout.paragraph(out, "  ", fault.reason());
      }
      if (falseRecords > MAX_FAULTS) {
        out.println("Not shown: " + Text.count(falseRecords - MAX_FAULTS, "more faulty row") + ".");
      }
    }
  }
}
