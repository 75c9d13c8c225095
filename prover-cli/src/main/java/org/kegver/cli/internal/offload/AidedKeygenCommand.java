package org.kegver.cli.internal.offload;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.kegver.InputException;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Output;
import org.kegver.cli.internal.shell.PasswordOptions;
import org.kegver.cli.internal.shell.ProgressLine;
import org.kegver.cli.internal.shell.ShellCommand;
import org.kegver.protocols.sibling.OffloadClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "keygen",
    description = {
      "Make an RSA key while servers test its blinded candidates.",
      "Two servers that collude learn the key. Making RSA-2048 alone takes less CPU time."
    },
    footer = {
      "",
      "Examples:",
      "  kegver offload keygen --server alice.crt --server bob.crt \\",
      "      --key-out key.pem --out public.pem",
      "  kegver offload keygen --unbalanced --experimental --server alice.crt \\",
      "      --key-out key.pem --out public.pem"
    })
final class AidedKeygenCommand extends ShellCommand {
  /** The first is the default. */
  private static final List<Integer> SIZES = List.of(2048, 3072, 4096);

  @Mixin ServerOptions servers = new ServerOptions();

  @Option(
      names = "--bits",
      paramLabel = "N",
      description = "The size of a standard key: 2048, 3072 or 4096. Default: 2048.")
  @Nullable Integer bits;

  @Option(
      names = "--unbalanced",
      description = "Make an unbalanced key, which only decrypts, with one server or two.")
  boolean unbalanced;

  @Mixin Experimental experimental = new Experimental();

  @Option(
      names = "--key-out",
      required = true,
      paramLabel = "FILE",
      description = "The new private key.")
  Path keyFile;

  @Option(names = "--out", required = true, paramLabel = "FILE", description = "Its public key.")
  Path publicFile;

  @Mixin PasswordOptions passwords = new PasswordOptions();

  @Override
  public Integer call() {
    if (unbalanced) {
      checkUnbalanced();
    } else {
      checkStandard();
    }
    Output key = Output.secret(shell, keyFile);
    Output publicKey = Output.open(shell, publicFile);
    Output.requireNew(key, publicKey);
    OffloadClient.NewKey made = make();
    key.write(made.privateKey());
    publicKey.write(made.publicKey());
    PrintWriter out = Output.messages(shell, key, publicKey);
    String kind = unbalanced ? "unbalanced, only for `kegver offload decrypt`" : "RSA-" + bits();
    out.println("Key:        " + key + " (" + kind + "; keep it secret)");
    out.println("Public key: " + publicKey);
    return Exit.OK;
  }

  private OffloadClient.NewKey make() {
    try (OffloadClient client = servers.open(shell);
        ProgressLine progress = shell.progress()) {
      char[] password = passwords.forNewFile(shell).orElse(null);
      return unbalanced
          ? client.makeUnbalancedKey(password, progress::update)
          : client.makeKey(bits(), password, progress::update);
    }
  }

  private void checkStandard() {
    if (!SIZES.contains(bits())) {
      throw new InputException("--bits takes 2048, 3072 or 4096");
    }
    if (servers.count() != 2) {
      throw new InputException(
          "a standard key takes two servers that do not collude; give --server twice");
    }
  }

  private void checkUnbalanced() {
    experimental.require();
    if (bits != null) {
      throw new InputException("an unbalanced key has one size; leave out --bits");
    }
    if (servers.count() < 1 || servers.count() > 2) {
      throw new InputException(
          "an unbalanced key takes one server or two; give each with --server");
    }
  }

  private int bits() {
    return Objects.requireNonNullElse(bits, SIZES.get(0));
  }
}
