package org.kegver.cli.internal.offload;

import java.nio.file.Path;
import org.kegver.cli.internal.shared.BinaryOutput;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Output;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.protocols.sibling.UnbalancedKeys;
import org.kegver.sibling.io.DurableFiles;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "encrypt",
    description = "Encrypt a short message to an unbalanced key. No server is asked.",
    footer = {
      "",
      "Example:",
      "  kegver offload encrypt --experimental --key public.pem --out secret.enc secret"
    })
final class UnbalancedEncryptCommand extends ShellCommand {
  @Mixin Experimental experimental = new Experimental();

  @Option(names = "--key", required = true, paramLabel = "FILE", description = "The public key.")
  Path keyFile;

  @Mixin BinaryOutput out = new BinaryOutput();

  @Parameters(paramLabel = "FILE", description = "The message, of at most 446 bytes.")
  Path file;

  @Override
  public Integer call() {
    experimental.require();
    Output ciphertext = out.prepare(shell, DurableFiles.Access.DEFAULT);
    out.write(ciphertext, shell.read(file, shell.read(keyFile, UnbalancedKeys::encrypter)));
    return Exit.OK;
  }
}
