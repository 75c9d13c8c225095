package org.kegver.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.TestCa;
import org.kegver.Ticket;
import org.kegver.Vectors;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;

class TicketIssueCommandTest extends CommandFixture {
  private static final String ISSUE = "ticket issue --params params.pem";

  @BeforeEach
  void receiveATicketRequest() throws IOException {
    samples("ticket-key.pem");
    write("ask.pem", TestCa.sample("ticket-request.pem"));
  }

  @Test
  void answersWithAConfidentialUncountedTicket() throws IOException {
    Run run = kegver(ISSUE + " --out ticket.pem ask.pem").assertStatus(0);

    Ticket ticket = Ticket.read(bytes("ticket.pem"));
    assertThat(ticket.isSignedFor(TestCa.parameters())).isTrue();
    assertThat(ticket.binding()).isEqualTo(Ticket.Request.read(bytes("ask.pem")).binding());
    assertThat(ticket.issuedAt()).isEqualTo(now);
    assertThat(ticket.attempt()).isZero();
    assertThat(run.out())
        .contains("confidential", "rsa-2048", TestCa.SUBJECT, "DNS:" + TestCa.NAME);
    assertOwnerOnly("ticket.pem", "answered", "answered/" + ticket.binding());
  }

  @Test
  void aBindingIsAnsweredOnceHoweverItIsSaved() throws Exception {
    write("ask.der", UserFile.read(bytes("ask.pem")).one(FileKind.TICKET_REQUEST).toArray());
    kegver(ISSUE + " --out ticket.pem ask.pem").assertStatus(0);

    for (String again : List.of(" --out second.pem ask.pem", " --out - ask.der")) {
      Run run = kegver(ISSUE + again).assertStatus(1);
      assertThat(run.err()).contains("answered before", "kegver ticket ask");
      assertThat(run.out()).isEmpty();
    }
    assertThat(file("second.pem")).doesNotExist();
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "links need a privilege")
  void everyPathToTheKeyLeadsToOneMemory() throws IOException {
    Files.createSymbolicLink(
        Files.createDirectory(file("elsewhere")).resolve("key"), file("ticket-key.pem"));

    kegver(ISSUE + " --out - ask.pem").assertStatus(0);
    kegver(ISSUE + " --ticket-key elsewhere/key --out - ask.pem").assertStatus(1);
  }

  @Test
  void aKeyFromStandardInputNeedsANamedMemory() throws IOException {
    input = bytes("ticket-key.pem");

    kegver(ISSUE + " --ticket-key - --out - ask.pem").assertRefused("--answered");
    kegver(ISSUE + " --ticket-key - --answered a/b --out - ask.pem").assertStatus(0);
    kegver(ISSUE + " --answered a/b --out - ask.pem").assertStatus(1);
  }

  @Test
  void worksInAPipe() throws IOException {
    input = bytes("ask.pem");

    assertThat(kegver(ISSUE + " --out - -").assertStatus(0).out())
        .startsWith("-----BEGIN KEGVER TICKET-----")
        .endsWith("-----\n");
  }

  @ParameterizedTest
  @CsvSource({
    "--out params.pem, already exists",
    "--out missing/ticket.pem, cannot be written",
    "--out - --ticket-key missing.pem, missing.pem: cannot be read",
    "--out - --answered params.pem, no ticket was issued"
  })
  void aFailureDoesNotUseUpTheRequest(String options, String message) {
    kegver(ISSUE + " ask.pem " + options).assertRefused(message);

    kegver(ISSUE + " --out ticket.pem ask.pem").assertStatus(0);
  }

  @Test
  void anotherCasKeyIsRefused() throws IOException {
    write("other.pem", Vectors.file("params.pem"));

    kegver("ticket issue --params other.pem --out - ask.pem")
        .assertRefused("ticket-key.pem: ", "not the ticket key of these parameters");
  }

  @Test
  void aRequestForOtherParametersIsRefused() throws Exception {
    write("params.pem", renamedParameters("Another CA").pem());

    kegver(ISSUE + " --out - ask.pem").assertRefused("ask.pem: ", "for other parameters");
  }

  @Test
  void whatTheFirstReleaseAnsweredStaysAnswered() throws IOException {
    samples("ticket-request.pem");
    write("answered/b99ea19f232de21efc54285f0d225bbf5c2524cda4a3d5f10e9346c074b2d5db", "");

    assertThat(kegver(ISSUE + " --out - ticket-request.pem").assertStatus(1).err())
        .contains("answered before");
  }
}
