package org.kegver.cli.internal.shell;

import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.kegver.InputException;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.io.FileErrors;

/** A command's folder, environment, streams and clock. Tests and the demo supply their own. */
public final class Shell {

  private final Path folder;
  private final Map<String, String> environment;
  private final InputStream in;
  private final PrintWriter out;
  private final PrintWriter err;
  private final Clock clock;
  private final boolean errIsTerminal;
  private final AtomicBoolean inputTaken = new AtomicBoolean();

  /** Relative paths start at the folder. */
  public Shell(
      Path folder,
      Map<String, String> environment,
      InputStream in,
      PrintWriter out,
      PrintWriter err,
      Clock clock,
      boolean errIsTerminal) {
    this.folder = folder;
    this.environment = Map.copyOf(environment);
    this.in = in;
    this.out = out;
    this.err = err;
    this.clock = clock;
    this.errIsTerminal = errIsTerminal;
  }

  /** Java cannot tell whether standard error is a terminal, so bin/kegver sets a property. */
  public static Shell ofProcess() {
    boolean windows = System.getProperty("os.name", "").startsWith("Windows");
    Optional<Console> console = windows ? console() : Optional.empty();
    Charset charset = console.map(Console::charset).orElse(StandardCharsets.UTF_8);
    return new Shell(
        Path.of(""),
        System.getenv(),
        System.in,
        new PrintWriter(new FileOutputStream(FileDescriptor.out), true, charset),
        new PrintWriter(new FileOutputStream(FileDescriptor.err), true, charset),
        Clock.systemUTC(),
        Boolean.getBoolean("kegver.terminal") || console.isPresent());
  }

  /** The terminal, if there is one. Java 22 to 24 also offer a console where there is none. */
  public static Optional<Console> console() {
    return Optional.ofNullable(System.console()).filter(Shell::isTerminal);
  }

  private static boolean isTerminal(Console console) {
    try {
      return Boolean.TRUE.equals(Console.class.getMethod("isTerminal").invoke(console));
    } catch (ReflectiveOperationException beforeJava22) {
      return true;
    }
  }

  /** This shell in another folder, with other variables and another standard output. */
  public Shell child(Path otherFolder, Map<String, String> variables, PrintWriter otherOut) {
    return new Shell(otherFolder, variables, in, otherOut, err, clock, errIsTerminal);
  }

  public PrintWriter out() {
    return out;
  }

  public PrintWriter err() {
    return err;
  }

  public Clock clock() {
    return clock;
  }

  public Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
  }

  /**
   * The variable that an option names. No error repeats the name, which may be the secret itself.
   */
  public String secret(String option, String name) {
    String unset = "the variable that " + option + " names is empty or not set";
    return variable(name).orElseThrow(() -> new InputException(unset));
  }

  public ProgressLine progress() {
    return new ProgressLine(err, errIsTerminal, status -> {});
  }

  /**
   * The progress of a ceremony, which also reaches a log. The parties of a demo share standard
   * error, so the demo sets a property that silences all but one.
   */
  public ProgressLine ceremonyProgress() {
    if (Boolean.getBoolean("kegver.unwatched")) {
      return new ProgressLine(err, false, status -> {});
    }
    StepLog log =
        new StepLog(
            line -> {
              err.println(Text.printable(line));
              err.flush();
            },
            clock);
    return new ProgressLine(err, errIsTerminal, log);
  }

  /** Prints a line. It may quote anyone's text, so it is made printable here. */
  public void print(String line) {
    out.println(Text.printable(line));
  }

  /** Prints a paragraph after an empty line. */
  public void say(String text) {
    out.println();
    TextLayout.paragraph(out, "", text);
  }

  /** Prints an error. It may quote anyone's text, so it is made printable here. */
  public void error(String message) {
    err.println("kegver: " + Text.printable(message));
  }

  /** PrintWriter hides errors, and a full disk or a closed pipe must not look like success. */
  public void requireOutputWritten() {
    if (out.checkError()) {
      throw new InputException("standard output cannot be written");
    }
  }

  public Path resolve(Path path) {
    return folder.resolve(path);
  }

  /** Whether the argument is {@code -}, for standard input or output. */
  public static boolean isStream(Path path) {
    return path.toString().equals("-");
  }

  /** The contents of a file or of standard input, cut one byte past the limit on files. */
  public byte[] bytes(Path file) throws IOException {
    return isStream(file) ? BoundedReads.read(takeInput()) : BoundedReads.read(resolve(file));
  }

  /** A file of any length, or standard input. */
  public InputStream open(Path file) throws IOException {
    return isStream(file) ? takeInput() : Files.newInputStream(resolve(file));
  }

  private InputStream takeInput() throws IOException {
    if (inputTaken.getAndSet(true)) {
      throw new IOException("standard input can be read only once");
    }
    return in;
  }

  /** Reads a file of the user's own. Any error names it. */
  public <T> T read(Path file, BoundedReads.Reader<T> reader) {
    try {
      byte[] content = bytes(file);
      return about(file, () -> reader.read(content));
    } catch (IOException e) {
      throw FileErrors.cannotRead(file, e);
    }
  }

  /** Runs the work, and puts this file's name into any input error that it throws. */
  public static <T> T about(Path file, FormatException.Reading<T> work) {
    try {
      return FormatException.asInput(work);
    } catch (InputException e) {
      throw e.in(file.toString());
    }
  }

  public static InputException failure(Path file, String what, IOException e) {
    return new InputException(file + ": " + what + ": " + FileErrors.cause(e));
  }
}
