package org.kegver.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.Edits;
import org.kegver.Prover;
import org.kegver.TestCa;
import org.kegver.sibling.base.Json;

/** A service that only verifies keys, for a CA that its operator has named. */
@Tag("slow")
class NoIssuerTest {
  @Test
  void estSpendsNoCodeAndOnlyTheNamedCasCertificatesComeBack() throws Exception {
    Path folder = TestService.newFolder();
    Files.writeString(folder.resolve("outside.pem"), TestCa.caCertificatePem());
    try (TestService service =
        TestService.startIn(folder, "kegver.ca.issuer=none", "kegver.ca.outside-cas=outside.pem")) {
      TestService.Code code = service.newCode("outside.example.org", 1);
      Prover.Result made = service.request(code);
      Base64.Encoder base64 = Base64.getEncoder();
      assertThat(
              service
                  .as(code)
                  .post("/.well-known/est/simpleenroll", base64.encodeToString(made.request()))
                  .text())
          .contains("no-issuer");
      assertThat(Calls.rows(service, "decision", code.requester())).isEmpty();
      service.as(code).post("/api/v1/keys", made.request()).assertStatus(200);

      byte[] real =
          Edits.der(
                  TestCa.outsideCertificatePem(
                      made.keyPair().getPublic(), "CN=" + code.name(), service.clock().instant()))
              .toArray();
      byte[] forged = real.clone();
      forged[forged.length - 1] ^= 1;
      Json both =
          new Json()
              .put(
                  "certificates",
                  List.of(base64.encodeToString(forged), base64.encodeToString(real)));
      assertThat(service.as(code).post("/api/v1/certificates", both).text())
          .containsSubsequence("unmatched", "kegver.ca.outside-cas", "added");
      assertThat(service.admin().post("/api/v1/admin/import", both).text())
          .containsSubsequence("unmatched", "kegver.ca.outside-cas", "known");
    }
  }
}
