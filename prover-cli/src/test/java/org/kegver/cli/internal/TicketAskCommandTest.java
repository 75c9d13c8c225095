package org.kegver.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.kegver.KeyType;
import org.kegver.TestCa;
import org.kegver.Ticket;

class TicketAskCommandTest extends CommandFixture {
  @Test
  void writesASecretStateAndItsTicketRequest() throws IOException {
    Run run = kegver(ASK + " --subject CN=a --san example.org --state key.state --out ask.pem");

    assertThat(run.assertStatus(0).out())
        .contains("never copy it", "ask.pem (send this ticket request to the CA)");
    assertThat(run.err()).isEmpty();
    assertOwnerOnly("key.state");
    Ticket.Request asked = Ticket.Request.read(bytes("ask.pem"));
    assertThat(asked.subject()).isEqualTo("CN=a");
    assertThat(asked.names()).containsExactly("DNS:example.org");
    assertThat(asked.keyType()).isEqualTo(KeyType.EC_P256);
    assertThat(kegver("inspect --json key.state").field("binding")).isEqualTo(asked.binding());
  }

  @Test
  void everyRunHasANewShare() {
    assertThat(kegver(ASK + " --state a --out -").assertStatus(0).out())
        .startsWith("-----BEGIN KEGVER TICKET REQUEST")
        .endsWith("-----\n")
        .isNotEqualTo(kegver(ASK + " --state b --out -").assertStatus(0).out());
  }

  @Test
  void theStateTakesAPassword() {
    variables.put("SECRET", PASSWORD);

    kegver(ASK + " --state key.state --out ask.pem --password-env SECRET").assertStatus(0);

    assertThat(kegver("inspect --json key.state").field("encrypted")).isEqualTo("true");
  }

  @Test
  void theStateCannotGoToStandardOutput() {
    kegver(ASK + " --state - --out ask.pem").assertRefused("must be a file");
  }

  @Test
  void expiredParametersGetNoShare() throws IOException {
    now = TestCa.parameters().notAfter().plusSeconds(1);

    kegver(ASK + " --state key.state --out ask.pem").assertRefused("params.pem: ", "expired");

    assertThat(files()).containsExactly("params.pem");
  }
}
