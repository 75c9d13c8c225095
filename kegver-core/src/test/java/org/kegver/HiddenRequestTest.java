package org.kegver;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.kegver.Expect.assertVerdict;
import static org.kegver.sibling.format.DerWriter.element;
import static org.kegver.sibling.format.DerWriter.oid;
import static org.kegver.sibling.format.DerWriter.sequence;
import static org.kegver.sibling.format.DerWriter.utf8;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.Tag;

/** Files that hold a good request, and from which OpenSSL would read and sign another. */
class HiddenRequestTest {
  private static final String GOOD = TestCa.offline(KeyType.EC_P256).requestPem();
  private static final String OTHER = new String(Vectors.file("plain.csr"), US_ASCII);

  @Test
  void behindADamagedBoundary() {
    assertRefused(Bytes.utf8("-----END x\n" + OTHER + GOOD));
  }

  @Test
  void inAsciiBesideUtf16() {
    String even = OTHER.length() % 2 == 0 ? "\n\n" + OTHER : "\n" + OTHER;

    assertRefused(Bytes.fromHex("fffe"), Bytes.utf8(even), Bytes.of(GOOD.getBytes(UTF_16LE)));
  }

  @Test
  void asDerWithALongLengthBeforeTheText() {
    Bytes content = Edits.content(Edits.der(OTHER));

    assertRefused(
        Bytes.fromHex("3085%010x".formatted(content.length())), content, Bytes.utf8(GOOD));
  }

  @Test
  void insideAnAttribute() {
    Forger forger = Forger.RSA_ONLINE;
    Bytes attribute = sequence(oid("2.999"), element(Tag.SET, utf8("\n" + OTHER)));
    Bytes der = forger.key().sign(Edits.append(forger.info(), Forger.ATTRIBUTES, attribute));

    assertRefused(der);
    assertRefused(Bytes.utf8(FileKind.REQUEST.pem(der)));
  }

  private static void assertRefused(Bytes... parts) {
    assertVerdict(
        TestCa.verifier().verify(Bytes.concat(List.of(parts)).toArray()),
        Verdict.MALFORMED_REQUEST);
  }
}
