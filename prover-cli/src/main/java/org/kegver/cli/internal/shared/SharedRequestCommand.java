package org.kegver.cli.internal.shared;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.kegver.InputException;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Output;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.protocols.sibling.SharedKeyClient;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.DistinguishedName;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "request",
    description = {
      "Make a certificate request for the shared key.",
      "It is plain PKCS#10, with no transcript."
    },
    footer = {
      "",
      "Example:",
      "  kegver shared request --dir client --subject CN=releases.example.org \\",
      "      --san releases.example.org --out request.pem"
    })
final class SharedRequestCommand extends ShellCommand {
  @Mixin ClientOptions client = new ClientOptions();

  @Option(
      names = "--subject",
      paramLabel = "DN",
      description = "The subject, as CN=a,O=b or as /O=b/CN=a.")
  String subject = "";

  @Option(
      names = "--san",
      paramLabel = "NAME",
      description = "A DNS name, IP address, e-mail address or URI. Repeat it for more.")
  List<String> names = new ArrayList<>();

  @Mixin SchemeOptions scheme = new SchemeOptions();

  @Option(names = "--out", required = true, paramLabel = "FILE", description = "The new request.")
  Path file;

  @Override
  public Integer call() {
    SharedKeyClient.Padding padding = scheme.padding();
    DistinguishedName name = FormatException.asInput(() -> DistinguishedName.parse(subject));
    List<AltName> others =
        names.stream().map(text -> FormatException.asInput(() -> AltName.parse(text))).toList();
    if (name.isEmpty() && others.isEmpty()) {
      throw new InputException("a request needs a name; give --subject, --san or both");
    }
    Output output = Output.open(shell, file);
    Output.requireNew(output);
    try (SharedKeyClient key = client.open(shell)) {
      output.write(FileKind.REQUEST.pem(key.request(padding, name, others)));
    }
    return Exit.OK;
  }
}
