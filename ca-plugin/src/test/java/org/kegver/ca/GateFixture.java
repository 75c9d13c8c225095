package org.kegver.ca;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.Seeded;
import org.kegver.TestCa;
import org.kegver.Vectors;
import org.kegver.sibling.base.Bytes;

/** A gate on the test CA, with a profile named after each mode. */
abstract class GateFixture {
  static final String BASE =
      "parameters = params.pem\naudit-log = log/audit.jsonl\narchive = archive\n";
  static final String PROFILES =
      "profile.enforce = enforce\nprofile.if-present = if-present\nprofile.audit = audit\n";
  static final Prover.Result GOOD = TestCa.online(KeyType.EC_P256, Vectors.TIME, 1);
  static final KeyPair PLAIN_KEY = Seeded.keyPair("RSA", 2048, "plain");
  static final byte[] PLAIN = TestCa.plainRequest(PLAIN_KEY);

  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);

  private static final Logger CA_LOG = Logger.getLogger(Gate.class.getName());

  /** What the gate told the CA's own log. */
  final List<String> errors = new CopyOnWriteArrayList<>();

  @TempDir Path folder;
  Gate gate;

  @BeforeEach
  final void start() throws IOException {
    CA_LOG.setFilter(error -> !errors.add(error.getMessage()));
    write("params.pem", TestCa.paramsPem());
    configure("");
    gate = Gate.of(folder.resolve("gate.conf")).withClock(Vectors.CLOCK);
  }

  @AfterEach
  final void stop() {
    CA_LOG.setFilter(null);
  }

  void configure(String more) throws IOException {
    write("gate.conf", BASE + PROFILES + more);
  }

  void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }

  List<String> log() throws IOException {
    return Files.readAllLines(folder.resolve("log/audit.jsonl"));
  }

  List<Path> archived() throws IOException {
    try (Stream<Path> all = Files.walk(folder.resolve("archive"))) {
      return all.filter(Files::isRegularFile).toList();
    }
  }

  static String hash(KeyPair key) {
    return Bytes.of(key.getPublic().getEncoded()).sha256().hex();
  }

  static JsonNode parse(String line) {
    try {
      return JSON.readTree(line);
    } catch (IOException e) {
      throw new AssertionError("not JSON: " + line, e);
    }
  }
}
