package org.kegver.cli.internal.verify;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.io.FileErrors;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.setup.SetupStatement;
import org.kegver.sibling.setup.Witnesses;
import picocli.CommandLine.Option;

/** The witnesses that an auditor trusts, and the search for their statements. */
public final class WitnessOptions {
  @Option(
      names = "--witness",
      paramLabel = "CERT",
      description =
          "A witness's certificate, from the witness itself. An RSA key then passes only if that witness made its parameters with the CA. Repeat it for more.")
  List<Path> files = new ArrayList<>();

  /** Reads the pins, and the statements that lie with the parameters or with the other files. */
  public Witnesses read(Shell shell, PolicyOptions policy, Path... others) {
    if (files.isEmpty()) {
      return Witnesses.NONE;
    }
    return new Witnesses(
        files.stream().map(file -> shell.read(file, WitnessOptions::onePin)).toList(),
        Stream.concat(policy.parametersFiles.stream(), Stream.of(others))
            .filter(place -> !Shell.isStream(place))
            .flatMap(place -> candidates(shell, place).stream())
            .filter(file -> ParameterFiles.holds(shell.resolve(file), FileKind.SETUP_STATEMENT))
            .flatMap(file -> shell.read(file, SetupStatement::readAll).stream())
            .toList());
  }

  /** A bundle could hide a witness that the CA made up behind a true one. */
  private static Certificate onePin(byte[] file) throws FormatException {
    List<Certificate> pins = Witnesses.readPins(file);
    FormatException.require(
        pins.stream().map(Certificate::encoded).distinct().count() == 1,
        "the file holds several certificates, and each would be trusted; give each witness's own file with a --witness of its own");
    return pins.get(0);
  }

  /** A file may lie among any others, so only those with "statement" in their name are opened. */
  private static List<Path> candidates(Shell shell, Path place) {
    boolean isFolder = Files.isDirectory(shell.resolve(place));
    if (!isFolder && !Files.isRegularFile(shell.resolve(place))) {
      return List.of();
    }
    Path folder = isFolder ? place : place.resolveSibling("");
    List<Path> found = new ArrayList<>(isFolder ? List.of() : List.of(place));
    try {
      for (Path file : BoundedReads.list(shell.resolve(folder).toAbsolutePath())) {
        Path name = file.getFileName();
        if (isFolder || name.toString().toLowerCase(Locale.ROOT).contains("statement")) {
          found.add(folder.resolve(name));
        }
      }
    } catch (IOException e) {
      throw FileErrors.cannotRead(shell.resolve(folder).toAbsolutePath(), e);
    }
    return found;
  }
}
