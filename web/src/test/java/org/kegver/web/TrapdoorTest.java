package org.kegver.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.KeyType;
import org.kegver.Parameters;
import org.kegver.TestCa;
import org.kegver.sibling.io.OwnerOnly;
import org.kegver.web.internal.params.ParameterRotation;

@Tag("slow")
class TrapdoorTest {
  @Test
  void aKeptTrapdoorIsOwnerOnlyAndServesEnrollments() throws IOException {
    try (TestService service = TestService.start("kegver.setup.keep-trapdoor=true")) {
      Parameters rotated = service.bean(ParameterRotation.class).rotate("admin");
      TestService.Code code = service.newCode();

      assertThat(OwnerOnly.hasPrivateMode(fileOf(service.folder(), rotated))).isTrue();
      var request =
          TestService.request(
              service.as(code), service.prover(code.name()).withKeyType(KeyType.RSA_2048));
      assertThat(request.report().parametersFingerprint()).contains(rotated.fingerprint());
      assertThat(service.enroll(code, request).certificate().getPublicKey())
          .isEqualTo(request.keyPair().getPublic());
    }
  }

  @Test
  void aWrongFileStopsTheStart() throws IOException {
    Path folder = TestService.newFolder();
    Files.writeString(fileOf(folder, TestCa.parameters()), TestCa.ticketKeyPem());

    assertThatThrownBy(() -> TestService.startIn(folder).close())
        .rootCause()
        .hasMessageContaining("not a KEGVER trapdoor");
  }

  private static Path fileOf(Path folder, Parameters parameters) {
    return folder.resolve("trapdoor-" + parameters.fingerprint() + ".pem");
  }
}
