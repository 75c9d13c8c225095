package org.kegver.cli.internal.codes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.kegver.InputException;
import org.kegver.cli.internal.remote.Answer;
import org.kegver.cli.internal.remote.CaOptions;
import org.kegver.cli.internal.remote.Client;
import org.kegver.cli.internal.remote.Peer;
import org.kegver.cli.internal.remote.RefusedException;
import org.kegver.cli.internal.remote.TokenOptions;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.OptionValues;
import org.kegver.cli.internal.shell.Output;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.evidence.sibling.tables.Csv;
import org.kegver.evidence.sibling.tables.DeviceList;
import org.kegver.evidence.sibling.tables.DeviceList.Device;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** {@code kegver codes}. */
@Command(
    name = "codes",
    description = {
      "Make an enrollment code for each device of a list.",
      "The list has one device a line, or is CSV with a header of the columns names, subject, label,"
          + " days or uses. All codes are made, or none. It needs an administrator's token."
    },
    footer = {
      "",
      "Example:",
      "  kegver codes --ca https://ca.example.org:8443 --ca-file tls.pem \\",
      "      --token-file admin-token.txt --out codes.csv devices.csv"
    })
public final class CodesCommand implements Callable<Integer> {
  private static final int MAX_CODES = 5000;
  private static final int MAX_BODY = 1 << 20;
  private static final int MAX_DAYS = 3650;

  private final Shell shell;

  @picocli.CommandLine.Parameters(paramLabel = "FILE", description = "The list of devices.")
  Path listFile;

  @Mixin CaOptions ca = new CaOptions();

  @Mixin TokenOptions token = new TokenOptions();

  @Option(names = "--days", paramLabel = "N", description = "How long a code lasts. Default: 7.")
  int days = 7;

  @Option(
      names = "--uses",
      paramLabel = "N",
      description = "Certificates for each code. Default: 1.")
  int uses = 1;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "The new codes, as CSV.")
  Path codesFile;

  public CodesCommand(Shell shell) {
    this.shell = shell;
  }

  @Override
  public Integer call() {
    OptionValues.requireWithin("--days", days, 1, MAX_DAYS);
    OptionValues.requireAtLeast("--uses", uses, 1);
    Peer peer = ca.peer(shell);
    // The service shows a code only once.
    Output output = Output.secret(shell, codesFile);
    Output.requireNew(output);
    DeviceList list = shell.read(listFile, DeviceList::read);
    list.notes().forEach(note -> shell.error("note: " + listFile + ": " + note));
    List<Device> devices = list.devices();
    output.write(
        csv(peer, order(ca.client(shell, peer, token.credential(shell)), devices), devices));
    Output.messages(shell, output)
        .println(
            "Wrote " + Text.count(devices.size(), "code") + " to " + output + " (keep it secret)");
    return Exit.OK;
  }

  private Answer order(Client client, List<Device> devices) {
    byte[] body =
        new Json()
            .put("codes", devices.stream().map(this::json).toList())
            .toString()
            .getBytes(UTF_8);
    if (devices.size() > MAX_CODES || body.length > MAX_BODY) {
      throw new InputException(
          listFile + ": one run takes up to 5,000 devices and 1 MiB of names; split the list");
    }
    try {
      return client.post("/api/v1/admin/codes", "application/json", body);
    } catch (RefusedException e) {
      int index = e.index().orElse(devices.size());
      throw index < devices.size() ? e.in(listFile + ": line " + devices.get(index).line()) : e;
    } catch (PeerException e) {
      throw e.isAnswerLost()
          ? e.advise("any codes that it made are known to nobody, so run the same command again")
          : e;
    }
  }

  private Json json(Device device) {
    return new Json()
        .put("label", device.label())
        .put("subject", device.subject())
        .put("names", device.names())
        .put("days", device.days().orElse(days))
        .put("uses", device.uses().orElse(uses));
  }

  /** The code comes first, where {@code cut} finds it whatever the other cells hold. */
  private static String csv(Peer peer, Answer answer, List<Device> devices) {
    JsonNode codes = answer.json().path("codes");
    if (!codes.isArray() || codes.size() != devices.size()) {
      throw peer.failure("did not send one code for each device");
    }
    StringBuilder csv =
        new StringBuilder(
            Csv.row(
                List.of("code", "label", "subject", "names", "expiresAt", "uses", "requester")));
    for (JsonNode code : codes) {
      csv.append(
          Csv.row(
              List.of(
                  answer.text(code, "code"),
                  answer.text(code, "label"),
                  answer.text(code, "subject"),
                  String.join(" ", answer.texts(code, "names")),
                  answer.text(code, "expiresAt"),
                  Integer.toString(code.path("uses").asInt(0)),
                  answer.text(code, "requester"))));
    }
    return csv.toString();
  }
}
