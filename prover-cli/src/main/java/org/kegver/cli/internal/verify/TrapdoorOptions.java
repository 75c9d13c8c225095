package org.kegver.cli.internal.verify;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.kegver.Parameters;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.sibling.protocol.ProtocolFields;
import picocli.CommandLine.Option;

/** The trapdoors of a command that verifies on this machine. */
public final class TrapdoorOptions {
  @Option(
      names = "--trapdoor",
      paramLabel = "FILE",
      description =
          "The trapdoor of some of the parameters: faster for many RSA keys, with the same verdicts.")
  List<Path> files = new ArrayList<>();

  public List<Parameters> attach(Shell shell, List<Parameters> given) {
    List<Parameters> sets = given;
    for (Path file : files) {
      List<Parameters> before = sets;
      sets = shell.read(file, trapdoor -> ProtocolFields.attachTrapdoor(before, trapdoor));
    }
    return sets;
  }
}
