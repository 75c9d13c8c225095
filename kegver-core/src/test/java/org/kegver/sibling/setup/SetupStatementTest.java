package org.kegver.sibling.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.Expect.assertMalformed;
import static org.kegver.TestParty.CA;
import static org.kegver.TestParty.IMPOSTOR;
import static org.kegver.TestParty.WITNESS;
import static org.kegver.sibling.format.DerWriter.integer;
import static org.kegver.sibling.format.DerWriter.octets;
import static org.kegver.sibling.format.DerWriter.sequence;
import static org.kegver.sibling.format.DerWriter.time;

import java.security.GeneralSecurityException;
import java.security.Signature;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.kegver.TestCa;
import org.kegver.TestParty;
import org.kegver.Vectors;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.proof.FramedHash;
import org.kegver.sibling.setup.SetupStatement.Role;

/** The statements here are built from the protocol's text, and signed by the JDK. */
class SetupStatementTest {
  private static final String SET = TestCa.parameters().fingerprint();
  private static final String OTHER = "00".repeat(32);

  private final List<Bytes> body =
      new ArrayList<>(
          List.of(
              integer(1),
              octets(Bytes.fromHex(SET)),
              CA.certificate().encoded(),
              WITNESS.certificate().encoded(),
              integer(1),
              time(Vectors.TIME),
              integer(3)));

  @Test
  void theFormatIsThatOfTheProtocol() throws Exception {
    Bytes der = signed(WITNESS, "setup-statement");
    SetupStatement read = SetupStatement.decode(der);

    assertThat(FileKind.ofContent(der)).isEqualTo(FileKind.SETUP_STATEMENT);
    assertThat(List.of(read.parameters(), read.signer(), read.signedAt(), read.runs()))
        .containsExactly(SET, Role.WITNESS, Vectors.TIME, 3);
    assertThat(WITNESS.asWitnessOf(CA).encoded().hex()).contains(sequence(body).hex());
  }

  @Test
  void onlyTheNamedSignerCanSignAndOnlyUnderTheLabel() {
    assertMalformed(() -> SetupStatement.decode(signed(CA, "setup-statement")), "does not hold");
    assertMalformed(() -> SetupStatement.decode(signed(WITNESS, "ticket")), "does not hold");
  }

  @Test
  void aSignedFieldOutOfRangeIsRefused() {
    assertRefusedWith(0, integer(2), "its version is 2");
    assertRefusedWith(1, octets(Bytes.fromHex("00")), "1 bytes, not 32");
    assertRefusedWith(2, WITNESS.certificate().encoded(), "the same key");
    assertRefusedWith(2, TestParty.of("ca", 384, "large").certificate().encoded(), "P-256");
    assertRefusedWith(4, integer(2), "its signer is 2");
    assertRefusedWith(6, integer(0), "its number of runs is 0");
    assertRefusedWith(6, Bytes.concat(List.of(integer(3), integer(3))), "a field too many");
  }

  @Test
  void noByteCanBeChanged() {
    byte[] der = WITNESS.asWitnessOf(CA).encoded().toArray();
    for (int i = 0; i < der.length; i++) {
      byte[] changed = der.clone();
      changed[i] ^= (byte) (1 << (i % 8));
      assertMalformed(() -> SetupStatement.decode(Bytes.of(changed)), "is not valid");
    }
  }

  @Test
  void aPairHasBothRolesTheSameSetAndTheSameParties() throws FormatException {
    SetupStatement ofCa = CA.asCaWith(WITNESS);
    SetupStatement ofWitness = WITNESS.asWitnessOf(CA);

    SetupStatement.requirePair(SET, ofCa, ofWitness);
    assertNoPair(ofWitness, ofWitness, "signed by the witness");
    assertNoPair(ofCa, ofCa, "signed by the CA");
    assertNoPair(CA.sign(OTHER, CA, WITNESS, Role.CA, 1), ofWitness, "CA's statement is for other");
    assertNoPair(
        ofCa,
        WITNESS.sign(OTHER, CA, WITNESS, Role.WITNESS, 1),
        "witness's statement is for other");
    assertNoPair(CA.asCaWith(IMPOSTOR), ofWitness, "different parties");
    assertNoPair(IMPOSTOR.asCaWith(WITNESS), ofWitness, "different parties");
  }

  private static void assertNoPair(SetupStatement ofCa, SetupStatement ofWitness, String why) {
    assertMalformed(() -> SetupStatement.requirePair(SET, ofCa, ofWitness), why);
  }

  private void assertRefusedWith(int field, Bytes value, String why) {
    Bytes good = body.set(field, value);
    assertMalformed(() -> SetupStatement.decode(signed(WITNESS, "setup-statement")), why);
    body.set(field, good);
  }

  private Bytes signed(TestParty signer, String label) throws GeneralSecurityException {
    Signature ecdsa = Signature.getInstance("SHA256withECDSA");
    ecdsa.initSign(signer.key().getPrivate());
    ecdsa.update(FramedHash.label(label).add(sequence(body)).frame().toArray());
    return sequence(sequence(body), octets(Bytes.of(ecdsa.sign())));
  }
}
