package org.kegver.tests.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.kegver.Edits;
import org.kegver.TestCa;
import org.kegver.Vectors;
import org.kegver.internal.proof.SetupProof;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.DerWriter;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.Tag;
import org.kegver.sibling.format.UserFile;

/** The frozen samples and vectors, cut down so that mutations meet structure and not digits. */
final class Seeds {
  static final Path ROOT = Path.of(System.getProperty("kegver.root", ".."));

  /** Any number will do that is coprime to the modulus. */
  private static final int GENERATOR = 3;

  private Seeds() {}

  static Bytes resource(String module, String name) {
    try {
      return Bytes.of(
          Files.readAllBytes(ROOT.resolve(module).resolve("src/test/resources").resolve(name)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Bytes core(String name) {
    return Bytes.of(TestCa.sample(name));
  }

  static Bytes shared(String name) {
    return resource("protocols", "samples/shared-v1/" + name);
  }

  static Bytes unbalanced(String name) {
    return resource("prover-cli", "samples/unbalanced-v1/" + name);
  }

  static Bytes der(Bytes file) {
    return Edits.der(file.toArray());
  }

  static String text(Bytes bytes) {
    return new String(bytes.toArray(), UTF_8);
  }

  static InputStream stream(Bytes bytes) {
    return new ByteArrayInputStream(bytes.toArray());
  }

  /** Every vector that is a readable request, with the numbers of an RSA proof cut short. */
  static List<Bytes> requests() {
    List<Bytes> all = new ArrayList<>();
    for (String name : Vectors.cases().stream().map(Vectors.Case::request).distinct().toList()) {
      try {
        Bytes der = UserFile.read(Vectors.file(name)).one(FileKind.REQUEST);
        all.add(der.length() < 2048 ? der : slim(der));
      } catch (FormatException notEvenDer) {
        // Mutation finds such files at once.
      }
    }
    return all;
  }

  /** Parameters that pass a verifier's checks. Their setup proof is false, and quick to check. */
  static Bytes parameters() {
    Bytes der = der(core("params.pem"));
    BigInteger generator = BigInteger.valueOf(GENERATOR);
    der = Edits.replace(der, "0.6", DerWriter.integer(generator));
    der = Edits.replace(der, "0.7", DerWriter.integers(Collections.nCopies(12, generator)));
    return Edits.replace(
        der, "1.1", DerWriter.integers(Collections.nCopies(SetupProof.ROUNDS, BigInteger.ONE)));
  }

  /** The same structure, with its long numbers and strings cut short. */
  static Bytes slim(Bytes der) throws FormatException {
    Der element = Der.lenient(der);
    int tag = element.tag();
    if ((tag & 0x20) == 0) {
      boolean cut = der.length() > (tag == Tag.INTEGER ? 16 : 600);
      return cut ? DerWriter.element(tag, element.content(tag).slice(0, 4)) : der;
    }
    List<Bytes> parts = new ArrayList<>();
    for (Der item : element.items(tag)) {
      parts.add(slim(item.encoded()));
    }
    return DerWriter.element(tag, Bytes.concat(parts));
  }
}
