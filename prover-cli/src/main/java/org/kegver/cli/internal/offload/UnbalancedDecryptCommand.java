package org.kegver.cli.internal.offload;

import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.cli.internal.shared.BinaryInput;
import org.kegver.cli.internal.shared.BinaryOutput;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Output;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.protocols.internal.experimental.UnbalancedCodec;
import org.kegver.protocols.internal.experimental.UnbalancedKey;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.io.DurableFiles;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code kegver offload decrypt}. */
@Command(
    name = "decrypt",
    description = "Decrypt with an unbalanced key. No server is asked.",
    footer = {
      "",
      "Example:",
      "  kegver offload decrypt --experimental --key key.pem --out plain secret.enc"
    })
final class UnbalancedDecryptCommand implements Callable<Integer> {
  private final Shell shell;

  @Mixin Experimental experimental = new Experimental();

  @Option(names = "--key", required = true, paramLabel = "FILE", description = "The private key.")
  Path keyFile;

  @Option(
      names = "--password-file",
      paramLabel = "FILE",
      description = "The key's password is this file's first line. Default: ask, if it has one.")
  @Nullable Path passwordFile;

  @Option(
      names = "--password-env",
      paramLabel = "NAME",
      description = "The key's password is the value of this environment variable.")
  @Nullable String passwordVariable;

  @Mixin BinaryOutput out = new BinaryOutput();

  @Parameters(paramLabel = "FILE", description = "The ciphertext, raw or in Base64.")
  Path file;

  UnbalancedDecryptCommand(Shell shell) {
    this.shell = shell;
  }

  @Override
  public Integer call() {
    experimental.require();
    Output message = out.prepare(shell, DurableFiles.Access.OWNER);
    UnbalancedCodec.Stored stored = shell.read(keyFile, UnbalancedCodec::read);
    int length = stored.publicKey().ciphertextLength();
    Bytes ciphertext = shell.read(file, content -> BinaryInput.unwrap(content, length));
    char[] password =
        stored.encrypted()
            ? PasswordOptions.from(passwordFile, passwordVariable).forExistingFile(shell)
            : null;
    UnbalancedKey key = Shell.about(keyFile, () -> stored.open(password));
    out.write(
        message,
        key.decrypt(ciphertext, new SecureRandom())
            .orElseThrow(
                () -> new InputException(UnbalancedKey.BAD_CIPHERTEXT).in(file.toString())));
    return Exit.OK;
  }
}
