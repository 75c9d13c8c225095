package org.kegver.openssl.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.jna.Native;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1Object;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.sibling.math.Arithmetic;

class SmallestProgramTest {
  @Test
  void coreAndThisModuleAloneGiveTheOpenSslArithmetic(@TempDir Path folder) throws Exception {
    Optional<Arithmetic> installed = new OpenSslProvider().load();
    assumeTrue(installed.isPresent(), "OpenSSL 3 or 4 is not installed");
    List<String> jars = new ArrayList<>();
    // Core and this module, each with the one library that it needs.
    for (Class<?> part :
        List.of(Arithmetic.class, ASN1Object.class, OpenSslProvider.class, Native.class)) {
      jars.add(
          Path.of(part.getProtectionDomain().getCodeSource().getLocation().toURI()).toString());
    }
    Path program =
        Files.writeString(
            folder.resolve("Program.java"),
            """
            class Program {
              public static void main(String[] arguments) {
                System.out.print(org.kegver.sibling.math.Arithmetic.current().name());
              }
            }
            """);
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();

    Process process =
        new ProcessBuilder(java, "-cp", String.join(File.pathSeparator, jars), program.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();

    assertThat(process.getInputStream()).hasContent(installed.orElseThrow().name());
    assertThat(process.waitFor()).isZero();
  }
}
