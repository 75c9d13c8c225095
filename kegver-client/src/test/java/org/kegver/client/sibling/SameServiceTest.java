package org.kegver.client.sibling;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.TestCa;

/** Which changes of --ca-file a finished enrollment may pass over. */
class SameServiceTest {
  private final Prover.Result key = TestCa.offline(KeyType.of("ec-p256"));
  private final String first = TestCa.certificatePem(key, "CN=First");

  @Test
  void aNewerTlsFileNamesTheSameService() {
    String anchor = TestCa.certificatePem(key, "CN=KEGVER TLS anchor 0123abcd");

    assertThat(trusting(first).isSameServiceAs(trusting(first + anchor))).isTrue();
    assertThat(trusting(first).isSameServiceAs(trusting(anchor))).isFalse();
    assertThat(trusting("").isSameServiceAs(trusting(anchor))).isFalse();
  }

  @Test
  void aFileThatDropsOrAddsAnotherCaDoesNot() {
    ServiceAddress both = trusting(first + TestCa.caCertificatePem());

    assertThat(both.isSameServiceAs(trusting(first))).isFalse();
    assertThat(trusting(first).isSameServiceAs(both)).isFalse();
  }

  private static ServiceAddress trusting(String pem) {
    return new ServiceAddress("https://ca.test", pem, "");
  }
}
