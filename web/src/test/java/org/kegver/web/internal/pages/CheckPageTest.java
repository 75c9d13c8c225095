package org.kegver.web.internal.pages;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.kegver.KeyType;
import org.kegver.Prover;
import org.kegver.TestCa;

class CheckPageTest {
  private static final Prover.Result MADE = TestCa.prover(KeyType.EC_P256).proveOffline();

  @Test
  void aRequestIsShownAgainEvenIfItIsCutShortOrBare() {
    assertThat(
            List.of(
                MADE.requestPem(), MADE.requestPem().substring(0, 200), bare(MADE.requestPem())))
        .allMatch(CheckPage::isOnlyARequest);
  }

  @Test
  void aPrivateKeyIsNeverShownAgain() {
    String key = MADE.privateKeyPem();
    assertThat(
            List.of(
                key,
                bare(key),
                key + MADE.requestPem(),
                MADE.requestPem() + key,
                key.substring(40) + MADE.requestPem(),
                bare(key) + MADE.requestPem(),
                MADE.requestPem() + bare(key)))
        .noneMatch(CheckPage::isOnlyARequest);
  }

  private static String bare(String pem) {
    return pem.replaceAll("-----.*\n?", "");
  }
}
