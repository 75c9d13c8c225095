package org.kegver.cli.internal.shared;

import java.nio.file.Path;
import java.util.Base64;
import org.kegver.InputException;
import org.kegver.cli.internal.shell.Output;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.io.DurableFiles;
import picocli.CommandLine.Option;

/** The options for a result that is bytes and not text. */
public final class BinaryOutput {
  @Option(names = "--out", required = true, paramLabel = "FILE", description = "The new file.")
  Path file;

  @Option(names = "--base64", description = "Write it as Base64. Needed with `--out -`.")
  boolean base64;

  /** Checks the output, so that a bad one fails before any server is asked. */
  public Output prepare(Shell shell, DurableFiles.Access access) {
    Output output = new Output(shell, file, access);
    if (output.isStream() && !base64) {
      throw new InputException("standard output takes only text; add --base64, or name a file");
    }
    Output.requireNew(output);
    return output;
  }

  public void write(Output output, Bytes content) {
    if (base64) {
      output.write(Base64.getEncoder().encodeToString(content.toArray()) + "\n");
    } else {
      output.writeFile(content.toArray());
    }
  }
}
