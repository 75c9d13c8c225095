package org.kegver.tests.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.tests.fuzz.Parser.INPUT;
import static org.kegver.tests.fuzz.Parser.NEVER;
import static org.kegver.tests.fuzz.Parser.assertPrintable;
import static org.kegver.tests.fuzz.Seeds.core;
import static org.kegver.tests.fuzz.Seeds.shared;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.kegver.Edits;
import org.kegver.Vectors;
import org.kegver.cli.internal.Cli;
import org.kegver.cli.internal.remote.CodeFiles;
import org.kegver.cli.internal.shell.Exit;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.verify.TimeConverter;
import org.kegver.client.sibling.ClientInternals;
import org.kegver.evidence.sibling.tables.DeviceList;
import org.kegver.protocols.internal.transport.remotekey.Oaep;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import picocli.CommandLine.TypeConversionException;

/** The parsers of prover-cli. */
final class CommandParsers {
  private CommandParsers() {}

  static List<Parser> texts(Path folder) {
    StringWriter unused = new StringWriter();
    return List.of(
        new Parser(
            "device list",
            INPUT,
            file -> assertPrintable(DeviceList.read(file.toArray()).notes()),
            Stream.of(
                    "a.example\n# b\n192.0.2.1;\n",
                    "names\nname,days\na.example,1\n",
                    "sep=;\r\nA title\r\nname;SANs;subject;days;uses;room\r\n"
                        + "#1;a;;;\r\nb;\"b.example, ::1\";\"CN=b,O=\"\"c\"\"\";7,00;2;d\r\n\u001a",
                    "host\tlabel\na.example\tb\n")
                .map(Bytes::utf8)
                .toList()),
        Parser.ofText(
            "ca.json",
            INPUT,
            json -> ClientInternals.address(json.getBytes(UTF_8)),
            "{\"version\":1,\"url\":\"https://ca.example.org:8443/a/api/v1/\",\"trusted\":\"\",\"fingerprint\":\"\"}"),
        new Parser(
            "refusal",
            NEVER,
            body -> assertPrintable(ClientInternals.refusal(body.toArray())),
            List.of(
                Bytes.utf8(
                    "{\"code\":\"a\",\"title\":\"b\",\"detail\":\"c\\n\",\"verdict\":\"d\",\"index\":1}"))),
        Parser.ofText(
            "Retry-After",
            NEVER,
            ClientInternals::retryAfter,
            "120",
            "Sun, 06 Nov 1994 08:49:37 GMT",
            "Friday, 25-Dec-26 08:49:37 GMT",
            "Sun Nov  6 08:49:37 1994"),
        Parser.ofText(
            "time",
            Set.of(TypeConversionException.class),
            new TimeConverter.End()::convert,
            "2026-12-25",
            "20261225120000Z",
            "2026-12-25 12:00:00.5+01:00"),
        new Parser(
            "code",
            INPUT,
            file -> CodeFiles.read(shell(folder, file, unused)),
            List.of(Bytes.utf8(" \"kgv_code_a-b\"\n"))),
        new Parser(
            "ciphertext",
            NEVER,
            file -> Oaep.readCiphertext(file.toArray(), 3),
            List.of(Bytes.utf8("YWJj\n"))));
  }

  /** The whole command, on every kind of file. */
  static List<Parser> inspect(Path folder) throws FormatException {
    List<Bytes> files =
        new ArrayList<>(List.of(Seeds.parameters(), Seeds.slim(Seeds.der(core("trapdoor.pem")))));
    Stream.of(
            core("ticket.pem"),
            core("ticket-request.pem"),
            core("ticket-key.pem"),
            core("state-encrypted.pem"),
            core("certificate.pem"),
            Bytes.of(Vectors.file("ec-p256-ticket.csr")),
            Seeds.unbalanced("key.pem"),
            Seeds.unbalanced("public.pem"),
            shared("public.pem"))
        .forEach(file -> files.add(Seeds.der(file)));
    files.add(Seeds.slim(Seeds.der(core("request.csr"))));
    Bytes share = SharedParsers.smallShare();
    Stream.of("1", "1.3", "3.0").forEach(path -> files.add(Edits.at(share, path)));
    files.add(share);
    return List.of(Parser.ofDer("inspect", NEVER, file -> inspect(folder, file), files));
  }

  private static void inspect(Path folder, Bytes file) {
    StringWriter out = new StringWriter();
    int status = Cli.run(shell(folder, file, out), "inspect", "-");
    assertThat(status).as("%s", out).isNotEqualTo(Exit.BUG);
    out.toString().lines().forEach(Parser::assertPrintable);
  }

  private static Shell shell(Path folder, Bytes input, StringWriter out) {
    PrintWriter writer = new PrintWriter(out);
    return new Shell(folder, Map.of(), Seeds.stream(input), writer, writer, Vectors.CLOCK, false);
  }
}
