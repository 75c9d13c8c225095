package org.kegver.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.Parameters;
import org.kegver.TestCa;
import org.kegver.Vectors;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.internal.codec.ParametersFields;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.OwnerOnly;

/** Runs the command in this process, in a folder that starts with the test CA's params.pem. */
abstract class CommandFixture {
  static final String REQUEST = "request --params params.pem --key-type ec-p256";
  static final String OUTPUTS = " --key-out key.pem --out request.pem";
  static final String ASK = "ticket ask --params params.pem --key-type ec-p256";
  static final String VERIFY = "verify --params params.pem";
  static final String PASSWORD = "pässwörd";

  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);

  @TempDir Path folder;
  final Map<String, String> variables = new HashMap<>();
  byte[] input = {};
  Instant now = Vectors.TIME;
  boolean terminal;

  @BeforeEach
  final void startWithParameters() throws IOException {
    variables.put("XDG_CACHE_HOME", file(".cache").toString());
    samples("params.pem");
    fillCache();
  }

  /** Spares each test the slow check of the shared parameters' setup proof. */
  void fillCache() throws IOException {
    Path cache = file(".cache/kegver/checked-parameters");
    DurableFiles.createPrivateFolder(cache);
    OwnerOnly.createFile(cache.resolve(TestCa.parameters().fingerprint()));
  }

  /** The line is split at spaces; further arguments are taken whole. */
  Run kegver(String line, String... more) {
    return kegver(new StringWriter(), line, more);
  }

  Run kegver(Writer out, String line, String... more) {
    StringWriter err = new StringWriter();
    Shell shell =
        new Shell(
            folder,
            variables,
            new ByteArrayInputStream(input),
            new PrintWriter(out),
            new PrintWriter(err),
            Clock.fixed(now, ZoneOffset.UTC),
            terminal);
    Stream<String> words = Arrays.stream(line.split(" ")).filter(word -> !word.isEmpty());
    int status = Cli.run(shell, Stream.concat(words, Arrays.stream(more)).toArray(String[]::new));
    return new Run(status, out.toString(), err.toString());
  }

  Path file(String name) {
    return folder.resolve(name);
  }

  byte[] bytes(String name) throws IOException {
    return Files.readAllBytes(file(name));
  }

  void write(String name, String text) throws IOException {
    write(name, text.getBytes(UTF_8));
  }

  void write(String name, byte[] content) throws IOException {
    Files.createDirectories(file(name).getParent());
    Files.write(file(name), content);
  }

  void samples(String... names) throws IOException {
    for (String name : names) {
      write(name, TestCa.sample(name));
    }
  }

  /** Everything in the folder but the cache, so that a draft left behind shows too. */
  List<String> files() throws IOException {
    try (Stream<Path> all = Files.list(folder)) {
      return all.map(f -> f.getFileName().toString()).filter(n -> !n.equals(".cache")).toList();
    }
  }

  void assertOwnerOnly(String... names) throws IOException {
    for (String name : OS.WINDOWS.isCurrentOs() ? new String[0] : names) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file(name))))
          .as(name)
          .isEqualTo(Files.isDirectory(file(name)) ? "rwx------" : "rw-------");
    }
  }

  /** The test CA's parameters under another name, which makes their setup proof false. */
  static Parameters renamedParameters(String name) throws FormatException {
    var value =
        ParametersFields.decode(
            UserFile.read(TestCa.sample("params.pem")).one(FileKind.PARAMETERS));
    var old = value.body();
    var body =
        new ParametersFields.Body(
            name,
            old.notBefore(),
            old.notAfter(),
            old.windowFactor(),
            old.group(),
            old.ticketKey());
    return Parameters.read(new ParametersFields(body, value.proof()).encoded().toArray());
  }

  /** How a command ended. */
  record Run(int status, String out, String err) {
    Run assertStatus(int expected) {
      assertThat(status).as("exit status after%n%s%s", out, err).isEqualTo(expected);
      return this;
    }

    /** Status 2, no result, and a message with these parts. */
    Run assertRefused(String... parts) {
      assertThat(assertStatus(2).err).startsWith("kegver: ").contains(parts);
      assertThat(err).doesNotContain("Exception");
      assertThat(out).isEmpty();
      return this;
    }

    /** Standard output without its wrapping and alignment. */
    String prose() {
      return out.replaceAll("\\s+", " ");
    }

    List<JsonNode> objects() {
      return out.lines().map(Run::parse).toList();
    }

    /** This field of each line of JSON. */
    List<String> column(String field) {
      return objects().stream().map(object -> object.required(field).asText()).toList();
    }

    /** This field of the only line of JSON. */
    String field(String name) {
      assertThat(out).hasLineCount(1);
      return column(name).get(0);
    }

    private static JsonNode parse(String line) {
      try {
        return JSON.readTree(line);
      } catch (JsonProcessingException e) {
        throw new AssertionError("not JSON: " + line, e);
      }
    }
  }
}
