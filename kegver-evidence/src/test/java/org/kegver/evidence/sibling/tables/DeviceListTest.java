package org.kegver.evidence.sibling.tables;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.InputException;
import org.kegver.evidence.sibling.tables.DeviceList.Device;

/** Lists as people and spreadsheets save them. In these sources, ~ ends a line. */
class DeviceListTest {
  private static DeviceList read(String text) {
    return DeviceList.read(text.replace('~', '\n').getBytes(UTF_8));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.test~b.test",
        "\ufeff# fleet\r~ A.test \r~\r~\"b.test\"\r~",
        "a.test\rb.test\r",
        "#,Hostname~1,a.test~# spare~2, \"b.test\" ",
        "Host name~a.test~b.test\u00a0~",
        "sep=;~Label;Names;;~x;a.test;;~;;;~\"y;\"\"~z\";b.test~",
        "Devices~~Name\tFQDN\tRoom~Lobby printer\ta.test\t1~Till\tb.test\t2~",
        "Devices~~Hostname~a.test~b.test",
        "Hosts~Hamburg~Exported by the help desk~FQDN~a.test~b.test",
        "Devices,March 2026~Location,Hostname~Harbour,a.test~Main Street,b.test",
        "Hostname,Type~a.test,Device~b.test,Host",
        "Fleet of 2026,,~names, days~a.test, 7.00~names, days~b.test~"
      })
  void theseAreTheSameTwoDevices(String text) {
    assertThat(read(text).devices().stream().map(Device::names))
        .containsExactly(List.of("DNS:a.test"), List.of("DNS:b.test"));
  }

  @Test
  void aTitleAndALocationGrantNothing() {
    DeviceList list =
        read(
            "\ufeffCash machines,,~,,~Hostname,IP address,Location~"
                + "cm-1.example.org,192.0.2.1,Harbour~cm-2.example.org,192.0.2.2,Main Street");

    assertThat(list.devices().stream().map(Device::names))
        .containsExactly(
            List.of("DNS:cm-1.example.org", "IP:192.0.2.1"),
            List.of("DNS:cm-2.example.org", "IP:192.0.2.2"));
    assertThat(list.notes())
        .containsExactly("line 1 is taken for a title", "the column \"Location\" is not used");
  }

  @Test
  void aLineWithoutAHeaderMayHoldSeveralNames() {
    assertThat(read("a.test IP:192.0.2.2~DNS:till").devices().stream().map(Device::names))
        .containsExactly(List.of("DNS:a.test", "IP:192.0.2.2"), List.of("DNS:till"));
  }

  @Test
  void aListOfShortNamesNeedsNoPrefix() {
    assertThat(read("host~till~printer").devices().stream().map(Device::names))
        .containsExactly(List.of("DNS:till"), List.of("DNS:printer"));
  }

  @Test
  void everyColumnIsReadFromUtf16() {
    String text =
        "uses,DNS,IP,subject,label,days,room\n2,a.test b.test,192.0.2.1,/O=Zoë/CN=a,Till,30,x";

    DeviceList list = DeviceList.read(text.getBytes(StandardCharsets.UTF_16));

    List<String> names = List.of("DNS:a.test", "DNS:b.test", "IP:192.0.2.1");
    assertThat(list.devices())
        .containsExactly(
            new Device(
                2,
                "Till",
                "CN=a,O=Zoë",
                names,
                Optional.of(30),
                Optional.of(2),
                List.of(),
                Optional.empty()));
    assertThat(list.notes()).containsExactly("the column \"room\" is not used");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a.test~~b..test              | line 3: the name
          a.test,Berlin                | line 1: without a header
          Gerät~a.test                 | line 1: this may be a heading
          host~a.test~Hamburg~b.test   | line 3: this may be a heading
          Fleet2026~Hostname~a.test    | line 2: this may be a heading
          Hostname~email~www           | line 2: both this and line 1
          Cash machines~a.test         | line 1: "Cash machines" may be words
          host~https://a.test/         | give the host alone
          name~Lobby printer           | line 2: "Lobby printer" may be words
          names~a.test~Total           | line 3: the name "Total"
          label,names~"x~y",a.test~z,  | line 4: there is neither
          names,subject~a.test,CN=a,O=b | line 2: there are more cells
          names,subject~a.test,what    | line 2: the subject
          names,days~a.test,1.000      | line 2: days must be
          names,days,days~a.test       | line 1: the column "days" is there twice
          a.test~b.test~A.test         | line 3: line 1 has the same names
          names~"a.test~b.test         | line 2: a quotation mark
          names                        | no device
          """)
  void whatCouldBeMisreadStopsAtItsLine(String text, String message) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }

  /**
   * A reader that recursed for each piece would crash, and one that went back would take minutes.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a      | .a        | 20000  | ~  | longer than
          a      | ;         | 100000 | b~ | without a header
          ''     | name~a,b~ | 10000  | ~  | line 2: there are more cells
          names  | ,a        | 1000   | ~  | line 1: there are more than 1,000 columns
          """)
  void aPieceRepeatedManyTimesIsRefused(
      String start, String piece, int times, String end, String message) {
    assertThatThrownBy(() -> read(start + piece.repeat(times) + end))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aRowThatLooksLikeACommentIsNotDroppedUnseen() {
    assertThat(read("label,names~#1,a.test~\"#2\",b.test").notes())
        .singleElement()
        .asString()
        .startsWith("line 2 is taken for a comment");
  }

  @Test
  void anOldCodePageIsNotGuessed() {
    byte[] file = "names\nbücher.test\n".getBytes(StandardCharsets.ISO_8859_1);

    assertThatThrownBy(() -> DeviceList.read(file)).hasMessageContainingAll("line 2", "CSV UTF-8");
  }
}
