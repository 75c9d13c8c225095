package org.kegver.cli.internal.ledger;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.kegver.cli.internal.audit.CertificateExport;
import org.kegver.cli.internal.remote.AccountOptions;
import org.kegver.cli.internal.shell.ProgressLine;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.cli.internal.verify.CaRecords;
import org.kegver.cli.internal.verify.PolicyOptions;
import org.kegver.client.sibling.ServiceClient;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.evidence.sibling.ledger.PluginRecord;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.pkix.Request;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "import",
    description = {
      "Import the gate's audit log and archive into a service's ledger.",
      "Each request is verified again as of its record, under the policy given here, which should be the gate's. The same again adds nothing."
    },
    footer = {
      "",
      "Example:",
      "  kegver ledger import --ca https://localhost:8443 --ca-file tls.pem \\",
      "      --token-file admin-token.txt --params params.pem --archive archive/ \\",
      "      --certificates certificates.pem audit.jsonl"
    })
final class ImportCommand extends ShellCommand {

  @Mixin AccountOptions account = new AccountOptions();
  @Mixin PolicyOptions policy = new PolicyOptions();

  @Option(
      names = "--archive",
      required = true,
      paramLabel = "DIR",
      description = "The gate's folder of requests.")
  Path archive;

  @Option(
      names = "--certificates",
      paramLabel = "EXPORT",
      description = "The CA's certificates, as `kegver audit` takes them. Repeat it for more.")
  List<Path> exports = new ArrayList<>();

  @Option(
      names = "--allow-missing",
      description = "Import a record whose request is lost, and flag it.")
  boolean allowMissing;

  @Parameters(
      arity = "1..*",
      paramLabel = "LOG",
      description = "The gate's audit logs, or folders of them; - is standard input.")
  List<Path> logs = new ArrayList<>();

  @Override
  public Integer call() {
    CaRecords.requireArchive(shell, archive);
    List<String> sets = policy.parameters(shell).stream().map(set -> set.pem()).toList();
    Json rules = LedgerRow.PolicyVersion.ofPlugin(policy.policy()).json();
    ServiceClient client = account.client(shell);
    sets.forEach(client::importParameters);
    BiFunction<Json, Integer, List<ServiceClient.ImportResult>> sender =
        (batch, count) -> client.importBatch(batch.put("policy", rules), count);
    try (ProgressLine progress = shell.progress()) {
      ImportBatches records = new ImportBatches(shell, sender, progress, "records");
      ImportBatches certificates = new ImportBatches(shell, sender, progress, "certificates");
      records.send(
          logs,
          (file, in) ->
              PluginRecord.readLog(
                  in, (line, record) -> add(file + ", line " + line, record, records)));
      certificates.send(
          exports,
          (file, in) -> CertificateExport.read(in, entry -> certificates.add(file, entry)));
      progress.clear();
      shell.print(records.summary() + (exports.isEmpty() ? "" : "; " + certificates.summary()));
      return Math.max(records.status(), certificates.status());
    }
  }

  private void add(
      String place, FormatException.Reading<PluginRecord> line, ImportBatches records) {
    PluginRecord record;
    try {
      record = line.get();
    } catch (FormatException e) {
      records.skip(place, "this is no record of the gate: " + e.getMessage());
      return;
    }
    Optional<Path> file = record.request().map(archive::resolve);
    Optional<Bytes> request = Optional.empty();
    try {
      if (file.isPresent()) {
        request = Optional.of(Request.read(shell.bytes(file.orElseThrow())).encoded());
      }
    } catch (IOException | FormatException e) {
      if (!allowMissing) {

        records.skip(
            place,
            "its request cannot be read from %s: %s. If it is lost, give --allow-missing"
                .formatted(file.orElseThrow(), CaRecords.cause(e)));
        return;
      }
    }
    records.add(place, new PluginRecord.Item(record, request).json());
  }
}
