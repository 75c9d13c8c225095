package org.kegver.cli.internal.shared;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Output;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.protocols.sibling.SharedKeyClient;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.FileErrors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "sign",
    description = "Sign a file of any size. The servers see only its digest.",
    footer = {
      "",
      "Examples:",
      "  kegver shared sign --dir client --out release.sig release.tar.gz",
      "  openssl dgst -sha256 -verify public.pem -signature release.sig release.tar.gz",
      "  kegver shared sign --dir client --pss --hash sha384 --base64 --out - notes.txt"
    })
final class SignCommand extends ShellCommand {
  @Mixin ClientOptions client = new ClientOptions();

  @Mixin SchemeOptions scheme = new SchemeOptions();

  @Mixin BinaryOutput out = new BinaryOutput();

  @Parameters(paramLabel = "FILE", description = "What to sign, byte for byte.")
  Path file;

  @Override
  public Integer call() {
    SharedKeyClient.Padding padding = scheme.padding();
    Output signature = out.prepare(shell, DurableFiles.Access.DEFAULT);
    try (SharedKeyClient key = client.open(shell);
        InputStream message = shell.open(file)) {
      out.write(signature, key.sign(padding, message));
    } catch (IOException e) {
      throw FileErrors.cannotRead(file, e);
    }
    return Exit.OK;
  }
}
