package org.kegver.cli.internal.shared;

import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Output;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.protocols.sibling.SharedKeyClient;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.io.DurableFiles;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "decrypt",
    description = {
      "Decrypt an RSA-OAEP ciphertext. The servers see neither it nor the message.",
      "They must have been started with --allow-decrypt."
    },
    footer = {
      "",
      "Example:",
      "  openssl pkeyutl -encrypt -pubin -inkey public.pem -in secret -out secret.enc \\",
      "      -pkeyopt rsa_padding_mode:oaep -pkeyopt rsa_oaep_md:sha256",
      "  kegver shared decrypt --dir client --out plain secret.enc"
    })
final class DecryptCommand extends ShellCommand {
  @Mixin ClientOptions client = new ClientOptions();

  @Option(
      names = "--hash",
      paramLabel = "NAME",
      description = "One of sha1, sha224, sha256, sha384 and sha512. Default: ${DEFAULT-VALUE}.")
  String hash = "sha256";

  @Option(names = "--mgf-hash", paramLabel = "NAME", description = "MGF1's hash, if it is another.")
  @Nullable String maskHash;

  @Option(names = "--label", paramLabel = "HEX", description = "OAEP's label. Default: none.")
  String label = "";

  @Mixin BinaryOutput out = new BinaryOutput();

  @Parameters(paramLabel = "FILE", description = "The ciphertext, raw or in Base64.")
  Path file;

  @Override
  public Integer call() {
    if (!label.matches("\\p{XDigit}*") || label.length() % 2 != 0) {
      throw new InputException("--label takes pairs of hexadecimal digits");
    }
    String mask = Objects.requireNonNullElse(maskHash, hash);
    Output message = out.prepare(shell, DurableFiles.Access.OWNER);
    try (SharedKeyClient key = client.open(shell)) {
      out.write(message, shell.read(file, key.decrypter(hash, mask, Bytes.fromHex(label))));
    }
    return Exit.OK;
  }
}
