package org.kegver.web.internal.pages;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.kegver.web.Reply;
import org.kegver.web.TestService;
import org.kegver.web.internal.requester.Actor;
import org.kegver.web.internal.requester.Grant;
import org.kegver.web.internal.requester.Requester;
import org.kegver.web.internal.requester.Requesters;
import org.kegver.web.internal.security.Role;

class CodePagesTest {
  private static final String BULK = "/admin/codes/bulk";

  private final TestService service = TestService.shared();
  private final Visitor admin = Visitor.signedIn(service, Visitor.hire(service, Role.ADMIN));

  @Test
  void aSpreadsheetIsShownWholeAndGrantsOnlyItsHostsAndAddresses() {
    List<Requester> before = newest(1);

    Reply preview =
        upload(
            """
            \ufeffCash machines,,
            ,,
            Hostname,IP address,Location,Days
            cm-1.example.org,192.0.2.1,Harbour,30
            cm-2.example.org,192.0.2.2,Main Street
            """);

    assertThat(preview.text())
        .contains("DNS:cm-1.example.org", "IP:192.0.2.1", "DNS:cm-2.example.org", "IP:192.0.2.2")
        .contains("\"Days\">30<", "\"Days\">7<", "\"Uses\">3<")
        .contains("Line 1 is taken for a title", "&quot;Location&quot; is not used")
        .doesNotContain(Requesters.CODE_PREFIX);
    assertThat(newest(1)).isEqualTo(before);
    assertThat(admin.confirm(preview).assertStatus(200).text()).contains("2 new enrollment codes");
    assertThat(newest(2))
        .extracting(Requester::grant)
        .containsExactly(
            Grant.parse("", List.of("DNS:cm-2.example.org", "IP:192.0.2.2")),
            Grant.parse("", List.of("DNS:cm-1.example.org", "IP:192.0.2.1")));
    assertThat(newest(2)).allMatch(made -> made.code().orElseThrow().maxUses() == 3);
  }

  @Test
  void pastedTextIsReadAsAFileIs() {
    String list = "Devices\r\n\r\nHostname\r\nd-1.example.org\r\nd-2.example.org";

    admin.confirm(admin.post(BULK, "devices", list, "days", "7", "uses", "1")).assertStatus(200);

    assertThat(newest(2))
        .extracting(Requester::label)
        .containsExactly("DNS:d-2.example.org", "DNS:d-1.example.org");
  }

  @Test
  void oneCodeIsShownFirstToo() {
    List<Requester> before = newest(1);

    Reply preview =
        admin.post(
            "/admin/codes",
            "label",
            "<b>\"Till\"",
            "subject",
            "CN=Till,C=de",
            "names",
            "a.test, b.test",
            "days",
            "7",
            "uses",
            "1");

    assertThat(preview.text())
        .contains("DNS:a.test", "DNS:b.test", "CN=Till,C=DE")
        .doesNotContain("<b>");
    assertThat(newest(1)).isEqualTo(before);
    admin.confirm(preview).assertStatus(200);
    assertThat(newest(1).get(0).label()).isEqualTo("<b>\"Till\"");
    assertThat(newest(1).get(0).grant())
        .isEqualTo(Grant.parse("CN=Till,C=DE", List.of("DNS:a.test", "DNS:b.test")));
  }

  @Test
  void theLargestListCanBeConfirmed() {
    String start = "host,remark\nlarge.test,";

    admin.confirm(upload(start + "x".repeat(750_000 - start.length()))).assertStatus(200);

    assertThat(newest(1).get(0).label()).isEqualTo("DNS:large.test");
    assertRefused(upload(start + "x".repeat(750_000)), "larger than 750 KB");
  }

  @Test
  void whatCannotBeMadeIsRefusedBeforeThePreview() {
    String many =
        IntStream.rangeClosed(0, Requesters.MAX_BATCH)
            .mapToObj(i -> "d" + i + ".test")
            .collect(Collectors.joining("\n"));

    assertRefused(upload(many), "more than 5,000 devices");
    assertRefused(upload("names,days\na.test,4000"), "Line 2: A code lasts");
    assertRefused(upload(""), "Paste a list");
    assertRefused(
        admin.upload(BULK, "a.test", "devices", "b.test", "days", "7", "uses", "1"), "not both");
    assertRefused(admin.post(BULK, "confirmedList", "!", "days", "7", "uses", "1"), "damaged");
  }

  private Reply upload(String file) {
    return admin.upload(BULK, file, "devices", "", "days", "7", "uses", "3");
  }

  private List<Requester> newest(int count) {
    return service.bean(Requesters.class).before(Actor.unlimited("test"), Long.MAX_VALUE, count);
  }

  private static void assertRefused(Reply reply, String cause) {
    assertThat(reply.assertStatus(400).text()).contains(cause, "No code was made");
  }
}
