package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.TestCa;
import org.kegver.Vectors;
import org.kegver.ca.sibling.keys.Finding;
import org.kegver.cli.internal.Cli;
import org.kegver.cli.internal.generator.KeyResult;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.protocols.internal.sharedkey.share.ShareCodec;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.Tag;
import org.kegver.sibling.format.UserFile;

/** Runs each command that has --json, in this process. SharedKeygenTest covers its own. */
class PromisedJsonTest {
  private static final Map<String, String> SAMPLES =
      Map.of(
          "core", "kegver-core/src/test/resources/samples/v1",
          "gate", "ca-plugin/src/test/resources/samples/gate-v1",
          "shared", "protocols/src/test/resources/samples/shared-v1",
          "reshare", "protocols/src/test/resources/samples/reshare-v1",
          "unbalanced", "prover-cli/src/test/resources/samples/unbalanced-v1",
          "pack", "prover-cli/src/test/resources/samples/pack-v1",
          "witness", "prover-cli/src/test/resources/samples/witness-v1",
          "ledger", "tests/src/test/resources/ledger/v1");
  private static final List<String> OF_EVERY_KIND =
      List.of("file", "kind", "summary", "sizes", "alsoHolds");

  @TempDir static Path folder;

  @BeforeAll
  static void writeWhatHasNoSample() throws IOException, FormatException {
    Prover.Result made = TestCa.online(KeyType.EC_P256, Vectors.TIME, 1);
    Files.createDirectory(folder.resolve("archive"));
    Files.writeString(folder.resolve("archive/request"), made.requestPem());
    Files.writeString(folder.resolve("certificate"), TestCa.certificatePem(made));
    Files.writeString(folder.resolve("issuer"), TestCa.caCertificatePem());
    Files.writeString(folder.resolve("key-and-request"), made.privateKeyPem() + made.requestPem());
    Files.write(folder.resolve("receipt"), made.report().receipt().orElseThrow().encoded());
    Files.write(folder.resolve("cut.zip"), Arrays.copyOf(read("ledger/evidence.zip"), 5000));
    Files.write(folder.resolve("cut.jsonl"), Arrays.copyOf(read("ledger/ledger.jsonl"), 2000));
    Files.write(
        folder.resolve("bare-share"),
        ShareCodec.read(read("shared/share.pem")).secret().der().toArray());
    Der wrapped =
        Der.lenient(
            UserFile.read(read("shared/shared-public.pem")).one(FileKind.SHARED_PUBLIC_KEY));
    Files.write(
        folder.resolve("bare-public"), wrapped.items(Tag.SEQUENCE).get(3).encoded().toArray());
  }

  /** The command is run once with each of the last column's files. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          verify, request           | verify --params core/params.pem | archive/request gate/blocked.csr receipt
          verify, unreadable file   | verify --params core/params.pem | absent
          verify, intact evidence   | verify | ledger/evidence-compromised.zip
          verify, rejected evidence | verify | cut.zip
          audit                     | audit --params core/params.pem --archive archive --ca-cert issuer --all | certificate absent
          audit, pack               | audit --pack pack/pack.zip --ledger-key pack/ledger.pem --ca-cert pack/ca.pem | pack/certificates.pem
          ledger verify             | ledger verify | ledger/ledger.jsonl cut.jsonl
          """)
  void fieldsOf(String shape, String command, String files) throws IOException {
    PromisedJson.assertShape(shape, kegver(command, files));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          request                | archive/request gate/blocked.csr
          parameters             | core/params.pem
          setup-statement        | witness/ca-statement.pem
          ticket-request         | core/ticket-request.pem
          ticket                 | core/ticket.pem
          state                  | core/state.pem
          trapdoor               | core/trapdoor.pem
          certificate            | certificate core/ca.pem
          receipt                | receipt
          private-key            | core/ticket-key.pem shared/tls-key.pem
          evidence               | ledger/evidence-compromised.zip
          cluster                | shared/cluster.conf
          share                  | shared/share.pem shared/share-encrypted.pem
          shared-public-key      | shared/shared-public.pem
          resharing-plan         | reshare/plan.pem
          resharing-record       | reshare/alice/pending-1/resharing.pem reshare/dave/resharing.pem
          bare-share             | bare-share
          bare-shared-public-key | bare-public
          unbalanced-key         | unbalanced/key-encrypted.pem
          unbalanced-public-key  | unbalanced/public.pem
          """)
  void fieldsOfInspect(String kind, String files) throws IOException {
    List<ObjectNode> lines = kegver("inspect --params core/params.pem", files);

    for (ObjectNode line : lines) {
      assertThat(line.fieldNames()).toIterable().containsAll(OF_EVERY_KIND);
      assertThat(line.get("kind").asText()).isEqualTo(kind);
      line.remove(OF_EVERY_KIND);
    }
    PromisedJson.assertShape("inspect, " + kind, lines);
  }

  /** Only the fields that the option adds are compared, since the others are as without it. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          verify      | verify | witness/evidence.zip
          inspect     | inspect | witness/ca-statement.pem witness/params.pem
          audit, pack | audit --pack witness/pack.zip --ledger-key witness/ledger.pem --ca-cert witness/ca.pem | witness/certificates.pem
          """)
  void fieldsWithAWitness(String shape, String command, String files) throws IOException {
    List<ObjectNode> lines = kegver(command + " --witness witness/witness.crt", files);

    lines.forEach(line -> line.retain("witness", "witnessFinding", "setups"));
    PromisedJson.assertShape(shape + ", added by --witness", lines);
  }

  @Test
  void fieldsOfInspectForEveryKind() throws IOException {
    List<ObjectNode> lines = kegver("inspect", "key-and-request shared/public.pem");

    lines.forEach(line -> line.retain(OF_EVERY_KIND));
    PromisedJson.assertShape("inspect", lines);
  }

  /**
   * A real key with every field filled would cost seconds, so this is the line for a made-up one.
   */
  @Test
  void fieldsOfCheckGenerator() throws IOException {
    KeyResult judgement =
        new KeyResult(
            1,
            "bad-proof",
            "Why.",
            Optional.of(TestCa.offline(KeyType.EC_P256).report()),
            Optional.of(List.of(new Finding("fermat", "6.1.1.3", "it is weak", false))),
            List.of(2));

    PromisedJson.assertShape("check-generator", List.of(parse(judgement.json().toString())));
  }

  private static List<ObjectNode> kegver(String command, String files) throws IOException {
    List<ObjectNode> lines = new ArrayList<>();
    for (String file : files.split(" ", -1)) {
      StringWriter out = new StringWriter();
      StringWriter err = new StringWriter();
      Shell shell =
          new Shell(
              folder,
              Map.of(),
              InputStream.nullInputStream(),
              new PrintWriter(out),
              new PrintWriter(err),
              Vectors.CLOCK,
              false);
      Cli.run(
          shell,
          Arrays.stream(Programs.words(command, "--json", file))
              .map(word -> word.contains("/") ? locate(word).toString() : word)
              .toArray(String[]::new));
      assertThat(out.toString()).as("%s %s: %s", command, file, err).hasLineCount(1);
      lines.add(parse(out.toString()));
    }
    return lines;
  }

  private static ObjectNode parse(String line) throws IOException {
    return new ObjectMapper().readValue(line, ObjectNode.class);
  }

  private static byte[] read(String name) throws IOException {
    return Files.readAllBytes(locate(name));
  }

  private static Path locate(String name) {
    String[] parts = name.split("/", 2);
    return SAMPLES.containsKey(parts[0])
        ? Build.ROOT.resolve(SAMPLES.get(parts[0])).resolve(parts[1])
        : folder.resolve(name);
  }
}
