package org.kegver.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.tests.Programs.words;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.ASN1TaggedObject;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.DERTaggedObject;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.pkcs.PKCS10CertificationRequest;
import org.bouncycastle.pkcs.PKCS10CertificationRequestBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.TestCa;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Oids;
import org.kegver.sibling.pkix.Request;
import org.kegver.tests.Programs.Result;

/** Input at and past the limits of section 3 gets its verdict in a small heap. */
@Tag("slow")
class LimitsTest {
  private static final int FILE_LIMIT = 4 << 20;
  private static final int DER_LIMIT = 256 << 10;
  private static final BigInteger HUGE = BigInteger.ONE.shiftLeft(800_000).subtract(BigInteger.ONE);
  private static final Prover.Result HONEST = TestCa.offline(KeyType.RSA_2048);

  @TempDir private Path folder;
  private Programs programs;

  @BeforeEach
  void limitTheHeap() throws IOException {
    programs = Programs.in(folder).withVariable("JAVA_OPTS", "-Xmx128m");
    Files.writeString(folder.resolve("params.pem"), TestCa.paramsPem());
  }

  @Test
  void aFileOfMoreThanFourMebibytes() throws IOException {
    Result result = verify(List.of(padded(FILE_LIMIT), padded(FILE_LIMIT + 1)));

    assertThat(result.column("verdict")).containsExactly("ok", "malformed-request");
    assertThat(result.column("reason").get(1)).contains("4 MiB");
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "reads /dev/zero")
  void aFileWithNoEnd() {
    assertThat(programs.kegver(words("verify --params params.pem /dev/zero")).assertStatus(1).out())
        .contains("malformed-request", "4 MiB");
  }

  @Test
  void aRequestOfMoreThan256KibibytesOfDer() throws Exception {
    int room = DER_LIMIT - (withFiller(new DEROctetString(new byte[200_000])).length - 200_000);
    byte[] atLimit = withFiller(new DEROctetString(new byte[room]));

    Result result = verify(List.of(atLimit, withFiller(new DEROctetString(new byte[room + 1]))));

    assertThat(atLimit).hasSize(DER_LIMIT);
    assertThat(result.column("verdict")).containsExactly("ok", "malformed-request");
    assertThat(result.column("reason").get(1)).contains("256 KiB");
  }

  @Test
  void nestingDeeperThan32() throws Exception {
    // Request, contents, attributes, attribute and its SET are five levels.
    Result result = verify(List.of(withFiller(nested(27)), withFiller(nested(28)), endless()));

    assertThat(result.column("verdict"))
        .containsExactly("ok", "malformed-request", "malformed-request");
    assertThat(result.column("reason").subList(1, 3)).allMatch(text -> text.contains("32 levels"));
  }

  @Test
  void parametersPastEachLimit() throws IOException {
    Map<String, byte[]> files =
        Map.of(
            "4 MiB", (TestCa.paramsPem() + " ".repeat(FILE_LIMIT)).getBytes(UTF_8),
            "256 KiB", new DERSequence(new DEROctetString(new byte[DER_LIMIT])).getEncoded(),
            "32 levels", endless());
    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      Files.write(folder.resolve("params.pem"), file.getValue());

      Result result = programs.kegver(words("request --params params.pem --key-out k --out r"));

      assertThat(result.assertStatus(2).err()).contains("params.pem: ", file.getKey());
    }
  }

  @Test
  void anIntegerOf100KilobytesAnywhereInATranscript() throws Exception {
    List<byte[]> requests = new ArrayList<>();
    for (BigInteger huge : List.of(HUGE, HUGE.negate())) {
      for (ASN1Encodable transcript : withEachInteger(transcript(), new ASN1Integer(huge))) {
        requests.add(signed(transcript, DERNull.INSTANCE));
      }
    }

    // The version, then three commitments and seventeen responses.
    List<String> expected = new ArrayList<>(List.of("unsupported-version"));
    expected.addAll(Collections.nCopies(20, "bad-proof"));
    expected.addAll(List.copyOf(expected));
    assertThat(verify(requests).column("verdict")).isEqualTo(expected);
  }

  private Result verify(List<byte[]> requests) throws IOException {
    Path in = Files.createDirectory(folder.resolve("in"));
    for (int i = 0; i < requests.size(); i++) {
      Files.write(in.resolve(String.valueOf(100 + i)), requests.get(i));
    }
    Result result = programs.kegver(words("verify --json --params params.pem in")).assertStatus(1);
    assertThat(result.err()).isEmpty();
    return result;
  }

  private static byte[] padded(int size) {
    return (HONEST.requestPem() + "\n".repeat(size - HONEST.requestPem().length())).getBytes(UTF_8);
  }

  private static ASN1Encodable nested(int levels) {
    return levels == 0 ? DERNull.INSTANCE : new DERSequence(nested(levels - 1));
  }

  /** SEQUENCEs of indefinite length, deep enough to overflow the stack of a recursive reader. */
  private static byte[] endless() {
    return Bytes.fromHex("3080".repeat(100_000)).toArray();
  }

  /** One copy of the value for each INTEGER in it, with that one replaced. */
  private static List<ASN1Encodable> withEachInteger(ASN1Encodable value, ASN1Integer integer) {
    List<ASN1Encodable> copies = new ArrayList<>();
    if (value instanceof ASN1Integer) {
      copies.add(integer);
    } else if (value instanceof ASN1TaggedObject tagged) {
      for (ASN1Encodable inner : withEachInteger(tagged.getExplicitBaseObject(), integer)) {
        copies.add(new DERTaggedObject(tagged.getTagNo(), inner));
      }
    } else if (value instanceof ASN1Sequence sequence) {
      for (int i = 0; i < sequence.size(); i++) {
        for (ASN1Encodable inner : withEachInteger(sequence.getObjectAt(i), integer)) {
          ASN1Encodable[] fields = sequence.toArray();
          fields[i] = inner;
          copies.add(new DERSequence(fields));
        }
      }
    }
    return copies;
  }

  private static ASN1Encodable transcript() throws IOException, FormatException {
    return ASN1Primitive.fromByteArray(
        Request.read(HONEST.request()).transcript().orElseThrow().encoded().toArray());
  }

  private static byte[] withFiller(ASN1Encodable filler) throws Exception {
    return signed(transcript(), filler);
  }

  /** The honest request with this transcript and one more attribute, signed again. */
  private static byte[] signed(ASN1Encodable transcript, ASN1Encodable filler) throws Exception {
    PKCS10CertificationRequest honest = new PKCS10CertificationRequest(HONEST.request());
    ASN1Encodable[] statement = {new ASN1ObjectIdentifier(Oids.TRANSCRIPT), transcript};
    return new PKCS10CertificationRequestBuilder(
            honest.getSubject(), honest.getSubjectPublicKeyInfo())
        .addAttribute(
            new ASN1ObjectIdentifier(Oids.EXTENSION_REQUEST), honest.getRequestedExtensions())
        .addAttribute(
            new ASN1ObjectIdentifier(Oids.ATTESTATION),
            new DERSequence(new DERSequence(new DERSequence(statement))))
        .addAttribute(new ASN1ObjectIdentifier("2.999.1"), filler)
        .build(new JcaContentSignerBuilder("SHA256withRSA").build(HONEST.keyPair().getPrivate()))
        .getEncoded();
  }
}
