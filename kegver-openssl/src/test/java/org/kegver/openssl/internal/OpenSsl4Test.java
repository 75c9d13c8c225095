package org.kegver.openssl.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.kegver.sibling.math.Arithmetic;
import org.kegver.sibling.math.Arithmetic.Ring;

/** A process binds one libcrypto for good, so this test starts a process of its own. */
class OpenSsl4Test {
  @Test
  void version4IsLoadedAndComputesAsJavaDoes() throws Exception {
    String folder = System.getenv("OPENSSL4_LIB");
    if (folder == null) {
      System.err.println("SKIPPED: OPENSSL4_LIB does not name a folder with libcrypto.so.4");
      abort("OpenSSL 4 is not installed");
    }
    ProcessBuilder builder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Child.class.getName())
            .redirectErrorStream(true);
    builder.environment().put("LD_LIBRARY_PATH", folder);

    Process child = builder.start();
    String output = new String(child.getInputStream().readAllBytes(), UTF_8);

    assertThat(child.waitFor()).as(output).isZero();
    assertThat(output).contains("OpenSSL 4.");
  }

  /** Uses each kind of computation, and prints the back end's name. */
  static final class Child {
    private Child() {}

    public static void main(String[] arguments) {
      Arithmetic openSsl = new OpenSslProvider().load().orElseThrow();
      Random random = new Random(4);
      for (int bits : List.of(64, 1024, 2048, 3071, 4096)) {
        BigInteger modulus = new BigInteger(bits, random).setBit(bits - 1).setBit(0);
        BigInteger a = new BigInteger(bits - 1, random);
        BigInteger b = new BigInteger(bits - 1, random);

        assertThat(openSsl.publicPower(a, b, modulus)).isEqualTo(a.modPow(b, modulus));
        assertThat(openSsl.productOfSecretMagnitudes(List.of(a), List.of(b), modulus))
            .isEqualTo(a.modPow(b, modulus));
        assertThat(product(openSsl.ring(modulus), a, b)).isEqualTo(a.multiply(b).mod(modulus));
      }
      System.out.println(openSsl.name());
    }

    private static <T> BigInteger product(Ring<T> ring, BigInteger a, BigInteger b) {
      return ring.leave(ring.product(ring.enter(a), ring.enter(b)));
    }
  }
}
