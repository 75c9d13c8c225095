package org.kegver.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.kegver.TestCa;

class ParameterFoldersTest extends CommandFixture {
  @Test
  void eachStepFindsItsSetAmongOtherFiles() throws Exception {
    write("sets/b.pem", TestCa.paramsPem());
    write("sets/ticket-key.pem", TestCa.ticketKeyPem());
    write("sets/notes.txt", "no parameters");
    kegver(
            "ticket ask --params sets --key-type ec-p256 --subject CN=a --state state.pem --out ask.pem")
        .assertStatus(0);
    write("sets/a.pem", renamedParameters("another").pem());

    kegver("ticket issue --params sets --out ticket.pem ask.pem").assertStatus(0);
    Files.move(file("sets/a.pem"), file("a.pem"));
    kegver("request --params sets --state state.pem --ticket ticket.pem" + OUTPUTS).assertStatus(0);

    Files.move(file("a.pem"), file("sets/a.pem"));
    assertThat(kegver("verify --params sets request.pem").assertStatus(0).out()).contains("online");
  }

  @Test
  void aFolderWithoutAFittingSetIsRefused() throws Exception {
    write("sets/notes.txt", "no parameters");
    kegver("verify --params sets params.pem").assertRefused("holds no parameters");

    write("sets/a.pem", TestCa.paramsPem());
    now = TestCa.parameters().notAfter().plusSeconds(1);
    kegver("request --params sets --subject CN=a" + OUTPUTS).assertRefused("is valid now");
  }
}
