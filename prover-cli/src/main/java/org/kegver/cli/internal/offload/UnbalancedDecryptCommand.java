package org.kegver.cli.internal.offload;

import java.nio.file.Path;
import org.kegver.cli.internal.shared.BinaryOutput;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Output;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.protocols.sibling.UnbalancedKeys;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.io.DurableFiles;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "decrypt",
    description = "Decrypt with an unbalanced key. No server is asked.",
    footer = {
      "",
      "Example:",
      "  kegver offload decrypt --experimental --key key.pem --out plain secret.enc"
    })
final class UnbalancedDecryptCommand extends ShellCommand {
  @Mixin Experimental experimental = new Experimental();

  @Option(names = "--key", required = true, paramLabel = "FILE", description = "The private key.")
  Path keyFile;

  @Mixin PasswordOptions.Stored password = new PasswordOptions.Stored();

  @Mixin BinaryOutput out = new BinaryOutput();

  @Parameters(paramLabel = "FILE", description = "The ciphertext, raw or in Base64.")
  Path file;

  @Override
  public Integer call() {
    experimental.require();
    Output message = out.prepare(shell, DurableFiles.Access.OWNER);
    BoundedReads.Reader<Bytes> decrypter =
        shell.read(
            keyFile,
            key -> UnbalancedKeys.decrypter(key, () -> password.source.forExistingFile(shell)));
    out.write(message, shell.read(file, decrypter));
    return Exit.OK;
  }
}
