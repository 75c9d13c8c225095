package org.kegver.sibling.format;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static org.kegver.Expect.assertMalformed;
import static org.kegver.Expect.assertRefused;
import static org.kegver.sibling.format.DerWriter.explicit;
import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.octets;
import static org.kegver.sibling.format.DerWriter.oid;
import static org.kegver.sibling.format.DerWriter.sequence;

import java.nio.charset.Charset;
import java.security.KeyPair;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.Edits;
import org.kegver.KeyType;
import org.kegver.Parameters;
import org.kegver.Prover;
import org.kegver.TestCa;
import org.kegver.Vectors;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

class UserFileTest {
  private static final String PEM = new String(Vectors.file("ec-p256.csr"), UTF_8);
  private static final String BODY = PEM.replaceAll("-----.*-----|\n", "");
  private static final byte[] DER = Base64.getDecoder().decode(BODY);
  private static final String MARK = Character.toString(0xfeff);
  private static final String KEY = TestCa.ticketKeyPem();

  static Stream<Named<byte[]>> forms() {
    return Stream.of(
        text("the label of keytool", PEM.replace("CERTIFICATE", "NEW CERTIFICATE")),
        text("a wrong label", PEM.replace("CERTIFICATE REQUEST", "CERTIFICATE")),
        text("Windows line ends, none at the end", PEM.strip().replace("\n", "\r\n")),
        text("a byte order mark", MARK + PEM),
        text("text around it that begins like DER", "0 changes\n\n" + PEM + "Regards\n"),
        text("indented", PEM.indent(4)),
        text("quoted in mail", PEM.replaceAll("(?m)^", "> ")),
        text("on one line", PEM.replace('\n', ' ')),
        text("without white space", PEM.replace("\n", "")),
        text("no-break spaces", PEM.replace(' ', '\u00a0').replace('\n', '\u00a0')),
        text(
            "in JSON",
            "{\"csr\":\""
                + PEM.replace("\n", "\\r\\n").replace("/", "\\/").replace("+", "\\u002B")
                + "\"}"),
        text("after its key", KEY + PEM),
        text("bare base64", Base64.getMimeEncoder().encodeToString(DER)),
        text("PEM inside base64", Base64.getEncoder().encodeToString(PEM.getBytes(UTF_8))),
        named("UTF-16LE with a mark", (MARK + PEM).getBytes(UTF_16LE)),
        named("UTF-16BE with a mark", (MARK + PEM).getBytes(UTF_16BE)),
        named("UTF-32LE", (MARK + PEM).getBytes(Charset.forName("UTF-32LE"))),
        named("UTF-32BE", (MARK + PEM).getBytes(Charset.forName("UTF-32BE"))),
        named("DER", DER),
        named(
            "DER and a line end",
            Bytes.concat(List.of(Bytes.of(DER), Bytes.utf8("\r\n"))).toArray()));
  }

  @ParameterizedTest
  @MethodSource("forms")
  void everyFormGivesTheSameBytes(byte[] file) throws Exception {
    assertThat(UserFile.read(file).one(FileKind.REQUEST).toArray()).isEqualTo(DER);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "UTF-32BE"})
  void anEncodingWithoutItsMarkIsNotGuessed(String charset) {
    assertThatThrownBy(() -> UserFile.read(PEM.getBytes(charset)))
        .hasMessageContaining("without a byte order mark; save it as UTF-8");
  }

  static Stream<Arguments> otherKinds() {
    KeyPair rsa = TestCa.offline(KeyType.RSA_2048).keyPair();
    Bytes pkcs8 = Bytes.of(rsa.getPrivate().getEncoded());
    Prover.Result ec = TestCa.offline(KeyType.EC_P256);
    Bytes certificate = sample("certificate.pem");
    Bytes algorithm = Edits.at(certificate, "1");
    Bytes list =
        sequence(
            integer(1), algorithm, Edits.at(certificate, "0.3"), Edits.at(certificate, "0.4.0"));
    Bytes contentInfo = sequence(oid("1.2.840.113549.1.7.1"), explicit(0, octets(certificate)));
    return Stream.of(
        arguments(FileKind.CERTIFICATE, certificate),
        arguments(FileKind.REVOCATION_LIST, Edits.replace(certificate, "0", list)),
        arguments(FileKind.PUBLIC_KEY, Bytes.of(rsa.getPublic().getEncoded())),
        arguments(FileKind.PUBLIC_KEY, Bytes.of(ec.keyPair().getPublic().getEncoded())),
        arguments(FileKind.PRIVATE_KEY, pkcs8),
        arguments(FileKind.PRIVATE_KEY, Edits.content(Edits.at(pkcs8, "2"))),
        arguments(
            FileKind.PRIVATE_KEY, Edits.content(Edits.at(Edits.der(ec.privateKeyPem()), "2"))),
        arguments(FileKind.PRIVATE_KEY, sample("ticket-key.pem")),
        arguments(FileKind.ENCRYPTED_PRIVATE_KEY, Edits.at(sample("state-encrypted.pem"), "2.0")),
        arguments(FileKind.PKCS7, contentInfo),
        arguments(FileKind.PKCS12, sequence(integer(3), contentInfo)),
        arguments(FileKind.PARAMETERS, sample("params.pem")),
        arguments(FileKind.TICKET_REQUEST, sample("ticket-request.pem")),
        arguments(FileKind.TICKET, sample("ticket.pem")),
        arguments(FileKind.RECEIPT, Bytes.of(ec.report().receipt().orElseThrow().encoded())),
        arguments(FileKind.TRAPDOOR, sample("trapdoor.pem")),
        arguments(FileKind.STATE, sample("state.pem")),
        arguments(FileKind.STATE, sample("state-encrypted.pem")));
  }

  @ParameterizedTest
  @MethodSource("otherKinds")
  void wrongKindIsNamedByItsContents(FileKind kind, Bytes der) {
    String message = "this is " + kind.description() + ", not a certificate request";

    assertMalformed(() -> UserFile.read(der.toArray()).one(FileKind.REQUEST), message);
    assertMalformed(() -> request(kind.pem(der)), message);
    assertMalformed(() -> request(FileKind.REQUEST.pem(der)), message);
  }

  static Stream<Arguments> unusable() {
    return Stream.of(
        arguments("the file is empty", ""),
        arguments("the file is empty", MARK + " \r\n"),
        arguments("neither PEM, DER nor base64", "hello, world"),
        arguments("an SSH public key", "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5 admin@example.org"),
        arguments(
            "this is a private key",
            PEM.replace("CERTIFICATE REQUEST", "OPENSSH PRIVATE KEY")
                .replace(BODY.substring(0, 8), "b3BlbnNz")),
        arguments(
            "this is a private key",
            KEY.replace("PRIVATE", "RSA PRIVATE")
                .replaceFirst("\n", "\nProc-Type: 4,ENCRYPTED\n\n")),
        arguments("cut short", PEM.substring(0, 200)),
        arguments("BEGIN line is missing", PEM.substring(1)),
        arguments("is not base64", PEM.replaceFirst("\n", "\n!")),
        arguments("2 times", PEM + PEM),
        arguments("more than 1000 PEM blocks", KEY.repeat(1000) + PEM));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("unusable")
  void unusableFileIsExplained(String message, String file) {
    assertMalformed(() -> request(file), message);
  }

  @Test
  void requestOrKeyInPlaceOfParametersIsNamed() {
    assertRefused(() -> Parameters.read(DER), "this is a certificate request, not a set of");
    assertRefused(
        () -> Parameters.read(KEY.getBytes(UTF_8)), "this is a private key, not a set of");
  }

  @Test
  void pemIsWrittenInItsStrictForm() {
    assertThat(FileKind.REQUEST.pem(Bytes.of(DER))).isEqualTo(PEM);
  }

  private static Bytes request(String file) throws FormatException {
    return UserFile.read(file.getBytes(UTF_8)).one(FileKind.REQUEST);
  }

  private static Bytes sample(String name) {
    return Edits.der(TestCa.sample(name));
  }

  private static Named<byte[]> text(String name, String file) {
    return named(name, file.getBytes(UTF_8));
  }
}
