package org.kegver.cli.internal.enroll;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.kegver.InputException;
import org.kegver.cli.internal.remote.AccountOptions;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.OptionValues;
import org.kegver.cli.internal.shell.Output;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.evidence.sibling.tables.Csv;
import org.kegver.evidence.sibling.tables.DeviceList;
import org.kegver.evidence.sibling.tables.DeviceList.Device;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code kegver codes}. */
@Command(
    name = "codes",
    description = {
      "Make an enrollment code for each device of a list.",
      "The list has one device a line, or is CSV with a header of the columns names, patterns, subject,"
          + " label, profile, days or uses. All codes are made, or none. It needs the token of an"
          + " administrator or a team."
    },
    footer = {
      "",
      "Example:",
      "  kegver codes --ca https://ca.example.org:8443 --ca-file tls.pem \\",
      "      --token-file admin-token.txt --out codes.csv devices.csv"
    })
public final class CodesCommand extends ShellCommand {
  /** The service may hang up on a longer body before it can say why. */
  private static final int MAX_BODY = 1 << 20;

  @picocli.CommandLine.Parameters(paramLabel = "FILE", description = "The list of devices.")
  Path listFile;

  @Mixin AccountOptions account = new AccountOptions();

  @Option(names = "--days", paramLabel = "N", description = "How long a code lasts. Default: 7.")
  int days = 7;

  @Option(
      names = "--uses",
      paramLabel = "N",
      description = "Certificates for each code. Default: 1.")
  int uses = 1;

  @Option(
      names = "--profile",
      paramLabel = "NAME",
      description = "The kind of certificate, such as server, client or device.")
  String profile = "";

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "The new codes, as CSV.")
  Path codesFile;

  @Override
  public Integer call() {
    OptionValues.requireWithin("--days", days, 1, DeviceList.MAX_DAYS);
    OptionValues.requireAtLeast("--uses", uses, 1);

    // Check the output first, since the service shows each code only once.
    Output output = Output.secret(shell, codesFile);
    Output.requireNew(output);
    DeviceList list = shell.read(listFile, DeviceList::read);
    list.notes().forEach(note -> shell.error("note: " + listFile + ": " + note));
    List<Device> devices = list.devices();
    List<Json> orders = devices.stream().map(this::json).toList();
    if (orders.size() > DeviceList.MAX_DEVICES
        || Bytes.utf8(new Json().put("codes", orders).toString()).length() > MAX_BODY) {
      throw new InputException(
          listFile + ": one run takes up to 5,000 devices and 1 MiB of names; split the list");
    }
    List<List<String>> table =
        account
            .client(shell)
            .makeCodes(orders, index -> listFile + ": line " + devices.get(index).line());
    output.write(table.stream().map(Csv::row).collect(Collectors.joining()));
    Output.messages(shell, output)
        .println(
            "Wrote " + Text.count(devices.size(), "code") + " to " + output + " (keep it secret)");
    return Exit.OK;
  }

  private Json json(Device device) {
    Json json =
        new Json()
            .put("label", device.label())
            .put("subject", device.subject())
            .put("names", device.names())
            .put("days", device.days().orElse(days))
            .put("uses", device.uses().orElse(uses));
    // A service of release 0.1.0 refuses these fields, so they are sent only when used.
    if (!device.patterns().isEmpty()) {
      json.put("patterns", device.patterns());
    }
    String chosen = device.profile().orElse(profile);
    return chosen.isEmpty() ? json : json.put("profile", chosen);
  }
}
