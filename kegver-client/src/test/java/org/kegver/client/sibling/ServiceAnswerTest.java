package org.kegver.client.sibling;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Json;

/** Problems that share a status, and that the client must tell apart. */
class ServiceAnswerTest {
  @Test
  void anUnknownRouteIsNoLostCertificate() {
    assertThat(CertificateStatus.of(problem(404, "not-found", "There is no such certificate.")))
        .isEqualTo(new CertificateStatus.Lost());
    assertThat(CertificateStatus.of(problem(404, "not-found", "There is no such route.")))
        .isEqualTo(new CertificateStatus.Unknown());
  }

  @Test
  void onlyDifferingTablesNeedTheOperator() {
    assertThat(problem(503, "tables-differ", "").needsOperator()).isTrue();
    assertThat(problem(503, "busy", "").needsOperator()).isFalse();
  }

  private static ServiceAnswer problem(int status, String code, String detail) {
    return new ServiceAnswer(
        new ServiceAddress("https://ca.test", "", ""),
        status,
        Bytes.utf8(new Json().put("code", code).put("detail", detail).toString()));
  }
}
