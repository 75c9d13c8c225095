package org.kegver.tests.fuzz;

import static org.kegver.tests.fuzz.Parser.FORMAT;
import static org.kegver.tests.fuzz.Parser.INPUT;
import static org.kegver.tests.fuzz.Parser.NEVER;
import static org.kegver.tests.fuzz.Seeds.core;
import static org.kegver.tests.fuzz.Seeds.stream;
import static org.kegver.tests.fuzz.Seeds.text;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kegver.Edits;
import org.kegver.TestCa;
import org.kegver.Vectors;
import org.kegver.ca.internal.keys.Blocklist;
import org.kegver.ca.sibling.config.GateConfig;
import org.kegver.cli.internal.audit.CertificateExport;
import org.kegver.evidence.internal.format.StrictJson;
import org.kegver.evidence.internal.format.Zip;
import org.kegver.evidence.sibling.archive.EvidenceArchive;
import org.kegver.evidence.sibling.ledger.Checkpoint;
import org.kegver.evidence.sibling.ledger.LedgerCheck;
import org.kegver.evidence.sibling.ledger.LedgerEntry;
import org.kegver.evidence.sibling.ledger.PluginRecord;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;

/** The parsers of ca-plugin. */
final class CaParsers {
  private static final Pattern PARAMETERS =
      Pattern.compile("-----BEGIN KEGVER PARAMETERS.*?END KEGVER PARAMETERS-----");

  /** Stands for the sample's parameters, which would be nine tenths of an input. */
  private static final String STAND_IN = "@parameters";

  private static final Bytes LEDGER_KEY = Bytes.utf8("a ledger key").sha256();
  private static final EvidenceArchive.Pins NO_PINS =
      new EvidenceArchive.Pins(List.of(), List.of(), List.of(), Optional.empty());

  private CaParsers() {}

  /** What an operator writes or exports. */
  static List<Parser> files(Path folder) throws IOException {
    Path conf = folder.resolve("gate.conf");
    Path list = folder.resolve("list.txt");
    Files.write(folder.resolve("params.pem"), Seeds.parameters().toArray());
    Files.write(folder.resolve("blocklist.txt"), gate("blocklist.txt").toArray());
    String pem = text(core("ca.pem"));
    String base64 = Base64.getEncoder().encodeToString(Edits.der(pem).toArray());
    return List.of(
        new Parser(
            "gate.conf",
            INPUT,
            file -> {
              // The files that it names are read, so none may lie outside the folder.
              String names = Text.decode(file.toArray());
              if (Stream.of("/", File.separator, "..").noneMatch(names::contains)) {
                GateConfig.read(Files.write(conf, file.toArray()));
              }
            },
            List.of(
                Bytes.utf8(
                    text(gate("gate.conf")).replace("log/", "")
                        + "profile.\"a # b\" = 'audit' # c\n"))),
        new Parser(
            "blocklist",
            INPUT,
            file -> Blocklist.read(List.of(Files.write(list, file.toArray()))),
            List.of(
                gate("blocklist.txt"),
                Bytes.utf8(
                    "SHA256 (a.pem) = "
                        + LEDGER_KEY.hex()
                        + " # b\n\""
                        + "ab:".repeat(20)
                        + "\",c\n"))),
        Parser.ofText(
            "export of certificates",
            NEVER,
            file -> CertificateExport.read(stream(Bytes.utf8(file)), entry -> {}),
            "a title\nserial;base64Cert\n1;\"" + base64 + "\"\n2;NULL\n",
            pem + TestCa.ticketKeyPem(),
            "id,pem\r\n1,\"" + pem + "\"\r\n",
            base64),
        Parser.ofText(
            "audit record",
            FORMAT,
            line -> PluginRecord.read(line).identity(),
            text(gate("audit.jsonl")).lines().toArray(String[]::new)));
  }

  static List<Parser> evidence() throws Exception {
    String export = text(ledger("ledger.jsonl"));
    String parameters = "";
    StringBuilder rows = new StringBuilder();
    for (String line : export.lines().filter(line -> line.startsWith("{\"seq\"")).toList()) {
      var fields = StrictJson.object(line);
      LedgerEntry row =
          new LedgerEntry(
              1,
              Vectors.TIME,
              fields.path("kind").stringValue(),
              fields.path("body").stringValue());
      Matcher found = PARAMETERS.matcher(row.body());
      parameters = found.find() ? found.group() : parameters;
      boolean parsed = !List.of("ticket", "action").contains(row.kind());
      rows.append(row.kind() + " " + (parsed ? found.replaceAll(STAND_IN) : "{}") + "\n");
    }
    String pem = parameters;
    String mark =
        "action {\"action\":\"distrust-parameters\",\"fingerprint\":\"%s\",\"actor\":\"\",\"reason\":\"\",\"from\":\"2026-12-25T12:00:00Z\"}\n";
    List<LedgerEntry.Proof> proofs = sign("policy {}\naction {}\n");
    Checkpoint last = proofs.get(1).checkpoint();
    String shortExport =
        export.lines().findFirst().orElseThrow()
            + proofs.stream()
                .map(
                    row ->
                        "\n"
                            + row.json()
                                .toString()
                                .replaceFirst("^\\{\"row\":(.*?\"}),\"previous.*", "$1"))
                .collect(Collectors.joining())
            + "\n{\"checkpoint\":"
            + last.json()
            + "}\n{\"end\":2}\n";
    return List.of(
        new Parser(
            "export of a ledger",
            INPUT,
            file -> new LedgerCheck(List.of()).run(stream(file), row -> {}),
            List.of(Bytes.utf8(shortExport))),
        new Parser(
            "checkpoints",
            INPUT,
            file -> Checkpoint.readAll(stream(file), Checkpoint::json),
            List.of(ledger("checkpoints.jsonl"))),
        Parser.ofDer(
            "ledger key",
            INPUT,
            der -> Checkpoint.readKeys(der.toArray()),
            List.of(Seeds.der(ledger("ledger.pem")))),
        new Parser(
            "zip",
            FORMAT,
            file -> Zip.read(file.toArray()),
            List.of(
                Bytes.of(Zip.write(new TreeMap<>(Map.of("a.txt", "a", "b", "")), Vectors.TIME)))),
        Parser.ofText(
            "proof.jsonl",
            NEVER,
            proof ->
                EvidenceArchive.check(
                    Zip.write(Map.of("proof.jsonl", proof), Vectors.TIME), NO_PINS),
            "{\"format\":\"kegver-evidence\",\"version\":1,\"enrollment\":1}\n"
                + proofs.get(0).json()),
        Parser.ofText(
            "rows",
            FORMAT,
            lines -> checkRows(lines.replaceFirst(STAND_IN, Matcher.quoteReplacement(pem))),
            rows.toString(),
            rows.toString()
                    .replaceFirst("certificate .*", "action {\"action\":\"\"}")
                    .replace("action {}", "ticket {}")
                + mark.formatted(TestCa.parameters().fingerprint())));
  }

  /** The rows are hashed and signed after the mutation, as a dishonest service would do it. */
  private static void checkRows(String lines) throws FormatException {
    List<LedgerEntry.Proof> proofs = sign(lines);
    LedgerCheck records = new LedgerCheck(List.of());
    proofs.forEach(row -> records.checkRecord(row.entry()).get());
    // In the sample, row 8 is a renewal.
    EvidenceArchive.check(EvidenceArchive.write(8, proofs, Vectors.TIME), NO_PINS);
  }

  /** Each line is a row's kind, a space, and its body. */
  private static List<LedgerEntry.Proof> sign(String lines) {
    List<LedgerEntry.Proof> proofs = new ArrayList<>();
    Bytes previous = LedgerEntry.GENESIS;
    for (String line : lines.lines().limit(12).toList()) {
      String[] words = (line + " ").split(" ", 2);
      LedgerEntry row =
          new LedgerEntry(proofs.size() + 1, Vectors.TIME, words[0], words[1].strip());
      Bytes hash = LedgerEntry.link(previous, row.digest());
      proofs.add(
          new LedgerEntry.Proof(
              row,
              previous,
              List.of(),
              Checkpoint.sign(row.seq(), hash, Vectors.TIME, LEDGER_KEY)));
      previous = hash;
    }
    return proofs;
  }

  static Bytes gate(String name) {
    return Seeds.resource("ca-plugin", "samples/gate-v1/" + name);
  }

  private static Bytes ledger(String name) {
    return Seeds.resource("tests", "ledger/v1/" + name);
  }
}
