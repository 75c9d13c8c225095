package org.kegver.cli.internal.shared;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.OptionValues;
import org.kegver.cli.internal.shell.Output;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.protocols.sibling.SharedKeyClient;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.pkix.DistinguishedName;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "ca-cert",
    description = "Make a self-signed CA certificate for the shared key.",
    footer = {
      "",
      "Example:",
      "  kegver shared ca-cert --dir client --subject 'CN=Example Root' --out ca.pem"
    })
final class CaCertCommand extends ShellCommand {
  private static final int MAX_DAYS = 36_500;

  @Mixin ClientOptions client = new ClientOptions();

  @Option(
      names = "--subject",
      required = true,
      paramLabel = "DN",
      description = "The subject, as CN=a,O=b or as /O=b/CN=a.")
  String subject;

  @Option(
      names = "--days",
      paramLabel = "N",
      description = "How long it is valid. Default: ${DEFAULT-VALUE}.")
  int days = 3650;

  @Option(
      names = "--path-length",
      paramLabel = "N",
      description = "How many CAs may stand below it. Default: any number.")
  @Nullable Integer pathLength;

  @Mixin SchemeOptions scheme = new SchemeOptions();

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "The new certificate.")
  Path file;

  @Override
  public Integer call() {
    SharedKeyClient.Padding padding = scheme.padding();
    DistinguishedName name = FormatException.asInput(() -> DistinguishedName.parse(subject));
    if (name.isEmpty()) {
      throw new InputException("a CA's subject cannot be empty");
    }
    OptionValues.requireWithin("--days", days, 1, MAX_DAYS);
    if (pathLength != null) {
      OptionValues.requireAtLeast("--path-length", pathLength, 0);
    }
    Output output = Output.open(shell, file);
    Output.requireNew(output);
    try (SharedKeyClient key = client.open(shell)) {
      Bytes certificate =
          key.caCertificate(
              padding, name, shell.clock().instant(), days, Optional.ofNullable(pathLength));
      output.write(FileKind.CERTIFICATE.pem(certificate));
    }
    return Exit.OK;
  }
}
