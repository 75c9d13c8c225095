package org.kegver.cli.internal.generator;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.cli.internal.shell.ProgressLine;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.shell.TextLayout;
import org.kegver.cli.internal.shell.UserCommand;
import org.kegver.protocols.sibling.failure.PeerException;
import org.kegver.sibling.base.Text;

/** The generator under test, which works in a folder for each key. */
sealed interface Generator {
  /** A step of the generator, with the file that it is given and the file that it writes. */
  enum Turn {
    ASK("--ask", "params.pem", "ask.pem"),
    REQUEST("--request", "ticket.pem", "request.pem");

    final String option;
    final String given;
    final String written;

    Turn(String option, String given, String written) {
      this.option = option;
      this.given = given;
      this.written = written;
    }

    boolean isDone(Shell shell, Path folder) {
      // Reading a pipe of this name might never end.
      return Files.isRegularFile(shell.resolve(folder.resolve(written)));
    }
  }

  /** Returns once the turn is done in each of these folders. */
  void take(Turn turn, List<Path> folders) throws IOException;

  /** A program on this machine, with a command line for each turn. */
  record Program(Shell shell, String ask, String request) implements Generator {
    @Override
    public void take(Turn turn, List<Path> folders) throws IOException {
      for (Path folder : folders) {
        Optional<UserCommand.Failure> failure;
        try (ProgressLine progress = shell.progress()) {
          progress.show("Running " + turn.option + " in " + Text.printable(folder.toString()));
          failure =
              UserCommand.run(turn == Turn.ASK ? ask : request, shell.resolve(folder), Map.of());
        }
        failure.ifPresent(failed -> failed.showOutput(shell));
        if (failure.isPresent() || !turn.isDone(shell, folder)) {
          throw new PeerException(
              "%s, run in the folder %s, %s; the generator has not passed"
                  .formatted(
                      turn.option,
                      folder,
                      failure.map(UserCommand.Failure::what).orElse("wrote no " + turn.written)));
        }
      }
    }
  }

  /** A device that the user carries files to. The user presses Enter once its answers are back. */
  record Device(Shell shell, InputStream in) implements Generator {
    @Override
    public void take(Turn turn, List<Path> folders) throws IOException {
      List<Path> open = folders;
      while (!open.isEmpty()) {
        TextLayout.paragraph(
            shell.err(),
            "",
            "Give the device the %s of each of these folders, put its answer there as %s, and press Enter:"
                .formatted(turn.given, turn.written));
        open.forEach(folder -> shell.err().println("  " + Text.printable(folder.toString())));
        shell.err().flush();
        awaitLine(turn);
        open = folders.stream().filter(folder -> !turn.isDone(shell, folder)).toList();
      }
    }

    private void awaitLine(Turn turn) throws IOException {
      for (int read = in.read(); read != '\n'; read = in.read()) {
        if (read < 0) {
          throw new InputException(
              "standard input ended while waiting for the device's %s; for a program, give --ask and --request"
                  .formatted(turn.written));
        }
      }
    }
  }
}
