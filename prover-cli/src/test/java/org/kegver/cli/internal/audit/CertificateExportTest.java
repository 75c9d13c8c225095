package org.kegver.cli.internal.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.kegver.Edits;
import org.kegver.KeyType;
import org.kegver.TestCa;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.Tag;

class CertificateExportTest {
  private static final String PEM = new String(TestCa.sample("certificate.pem"), UTF_8);
  private static final Bytes DER = Edits.der(PEM);
  private static final String FLAT = Base64.getEncoder().encodeToString(DER.toArray());
  private static final String WRAPPED = FLAT.replaceAll(".{64}", "$0\n").strip();
  private static final String CUT = FLAT.substring(0, 400);
  private static final String REQUEST = TestCa.offline(KeyType.EC_P256).requestPem();

  /** Each export, and what it gives: c for a certificate, ! for a problem. */
  static Stream<Arguments> exports() {
    String row = "\"a\",\"" + WRAPPED + "\"\n";
    String header = "\"NAME\",\"BASE64CERT\"\n";
    return Stream.of(
        arguments("PEM among text", "subject=x\n" + PEM + "\nBag Attributes\n" + PEM, "cc"),
        arguments("PEM on one line", (PEM + PEM).replace("\n", ""), "cc"),
        arguments("PEM beside other kinds", REQUEST + TestCa.ticketKeyPem() + PEM, "c"),
        arguments("PEM mislabelled", PEM + PEM.replace("CERTIFICATE", "X509 CRL"), "cc"),
        arguments(
            "PEM in JSON",
            "[{\"pem\":\"" + (PEM + "\"},{\"pem\":\"" + PEM).replace("\n", "\\n") + "\"}]",
            "cc"),
        arguments("bare base64", WRAPPED, "c"),
        arguments("base64, one a line", FLAT + "\n" + FLAT + "\n", "cc"),
        arguments("base64 that spans lines", header + row + row, "cc"),
        arguments("Windows line ends", (header + row + row).replace("\n", "\r\n"), "cc"),
        arguments(
            "a title and empty rows",
            "Certificates;;\n;;\nname;x;cert\na;;" + FLAT + "\n;;\n",
            "c"),
        arguments("tabs", "name\tcert\na\t" + FLAT + "\nb\t" + FLAT, "cc"),
        arguments("quotes in a name", "\"a \"\"b\"\", c\",\"" + WRAPPED + "\"\n" + row, "cc"),
        arguments("a stray quote", "5\" disk," + FLAT + "\nb," + FLAT + "\n", "cc"),
        arguments("PEM in cells", header + ("a,\"" + PEM + "\"\n").repeat(2), "cc"),
        arguments(
            "requests in another column", ("a,\"" + REQUEST + "\"," + FLAT + "\n").repeat(2), "cc"),
        arguments("nothing", "", "!"),
        arguments("a header alone", header, "!"),
        arguments("a request alone", REQUEST, "!"),
        arguments("no END", PEM.replaceAll("-----END.*", "") + PEM, "!c"),
        arguments("no BEGIN", PEM + PEM.replaceAll("-----BEGIN.*", "") + PEM, "c!c"),
        arguments("no BEGIN at first", PEM.replaceAll("-----BEGIN.*", "") + PEM, "!c"),
        arguments("neither line", PEM + WRAPPED + "\n" + PEM, "c!c"),
        arguments("cut within BEGIN", PEM + "-----BEGIN CERT", "c!"),
        arguments("a lost line", PEM.replaceFirst("MII.*\n", "") + PEM, "!c"),
        arguments("PKCS#7 among PEM", PEM + FileKind.PKCS7.pem(bundle(2)) + PEM, "cccc"),
        arguments("PKCS#7 in base64", base64(bundle(2)), "cc"),
        arguments("PKCS#7 in cells", header + ("a," + base64(bundle(2)) + "\n").repeat(2), "cccc"),
        arguments("PKCS#7 with nothing in it", PEM + FileKind.PKCS7.pem(bundle(0)), "c!"),
        arguments("base64url", (FLAT.replace('+', '-').replace('/', '_') + "\n").repeat(2), "cc"),
        arguments(
            "PKCS#7 damaged", PEM + "-----BEGIN PKCS7-----\nAAAA\n-----END PKCS7-----\n", "c!"),
        arguments("a cut cell", header + row + "b," + CUT + "\n" + row, "c!c"),
        arguments("an empty first cell", header + "b,\n" + row, "!c"),
        arguments("no header and no first cell", "17,\n" + row, "!c"),
        arguments("NULL first", "CERT\nNULL\n" + FLAT, "!c"),
        arguments("an empty cell among PEM", ("a,\"" + PEM + "\"\nb,\n").repeat(2), "c!c!"),
        arguments("a cut cell beside its issuer", header + CUT + "," + FLAT, "!c"),
        arguments("a row that stops in its quotes", header + row + "\"b\",\"\n" + row, "c!c"),
        arguments("an endless quote", row + "b,\"" + "x\n".repeat(1 << 20) + row, "c!"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("exports")
  void nothingIsLostWithoutAWord(String what, String export, String expected) throws IOException {
    assertThat(outline(export.getBytes(UTF_8))).isEqualTo(expected);
    assertThat(outline(("\ufeff" + export).getBytes("UTF-16LE"))).isEqualTo(expected);
  }

  @Test
  void der() throws IOException {
    assertThat(outline(DER.toArray())).isEqualTo("c");
    assertThat(outline(DER.slice(0, 300).toArray())).matches("!+");
    assertThat(outline(Bytes.concat(List.of(DER, DER)).toArray())).matches("!+");
  }

  @Test
  void anExportMayPassEveryLimitOnOtherFiles() throws IOException {
    int count = (5 << 20) / FLAT.length();

    assertThat(outline(PEM.repeat(count).getBytes(UTF_8))).isEqualTo("c".repeat(count));
    assertThat(outline((FLAT + "\n").repeat(count).getBytes(UTF_8))).isEqualTo("c".repeat(count));
  }

  @Test
  void eachEntryHasItsLine() throws IOException {
    long length = WRAPPED.lines().count();

    assertThat(read(("title\n" + PEM + PEM).getBytes(UTF_8)))
        .map(CertificateExport.Entry::line)
        .containsExactly(2L, length + 4);
    assertThat(read(("a,b\r\nx,\"" + WRAPPED + "\"\r\ny,\r\n").getBytes(UTF_8)))
        .map(CertificateExport.Entry::line)
        .containsExactly(2L, length + 2);
  }

  @Test
  void aBundleMayBeLongerThanOtherFilesUpToItsOwnLimit() throws IOException {
    int count = (5 << 20) / DER.length();
    String pem = FileKind.PKCS7.pem(bundle(count)) + PEM;

    assertThat(outline(bundle(count).toArray())).isEqualTo("c".repeat(count));
    assertThat(outline(pem.getBytes(UTF_8))).isEqualTo("c".repeat(count + 1));
    assertThat(outline(bundle(2).slice(0, DER.length() + 100).toArray())).isEqualTo("!");
    assertThat(read(bundle(7 * count).toArray()))
        .singleElement()
        .satisfies(entry -> assertThat(entry.problem()).contains("32 MiB"));
  }

  private static Bytes bundle(int copies) {
    Bytes none = DerWriter.element(Tag.SET, Bytes.EMPTY);
    Bytes signedData =
        DerWriter.sequence(
            DerWriter.integer(1),
            none,
            DerWriter.sequence(DerWriter.oid("1.2.840.113549.1.7.1")),
            DerWriter.element(Tag.constructed(0), Bytes.concat(Collections.nCopies(copies, DER))),
            none);
    return DerWriter.sequence(
        DerWriter.oid("1.2.840.113549.1.7.2"), DerWriter.explicit(0, signedData));
  }

  private static String base64(Bytes der) {
    return Base64.getEncoder().encodeToString(der.toArray());
  }

  private static String outline(byte[] export) throws IOException {
    return read(export).stream()
        .map(
            entry ->
                entry
                    .certificate()
                    .map(found -> found.encoded().equals(DER) ? "c" : "?")
                    .orElse("!"))
        .collect(Collectors.joining());
  }

  private static List<CertificateExport.Entry> read(byte[] export) throws IOException {
    List<CertificateExport.Entry> entries = new ArrayList<>();
    CertificateExport.read(new ByteArrayInputStream(export), entries::add);
    return entries;
  }
}
