package org.kegver.sibling.base;

import static java.math.BigInteger.TWO;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextTest {
  @ParameterizedTest
  @ValueSource(ints = {0, '\n', 0x1b, 0x7f, 0x9b, 0x200b, 0x2028, 0x202e, 0xd800, 0xfeff})
  void characterThatActsOnATerminalIsEscaped(int unit) {
    assertThat(Text.printable("a" + (char) unit)).isEqualTo("a\\u%04x", unit);
  }

  @Test
  void hiddenCharacterBeyondTheFirstPlaneIsEscapedAsAPair() {
    assertThat(Text.printable(Character.toString(0xe0041))).isEqualTo("\\udb40\\udc41");
  }

  @Test
  void scriptsAndTheirJoinersAreKept() {
    String text = "é 例 𠮷 می\u200cشود";

    assertThat(Text.printable(text)).isEqualTo(text);
  }

  @Test
  void longTextsAndNumbersAreCutForMessages() {
    assertThat(Text.quote("a".repeat(500))).isEqualTo('"' + "a".repeat(120) + "...\"");
    assertThat(Text.number(BigInteger.valueOf(-5))).isEqualTo("-5");
    assertThat(Text.number(TWO.pow(99))).isEqualTo("a number of 100 bits");
  }

  @Test
  void countsAndSentences() {
    assertThat(Text.count(1, "file")).isEqualTo("1 file");
    assertThat(Text.count(1200, "file")).isEqualTo("1,200 files");
    assertThat(Text.sentence("it is empty")).isEqualTo("It is empty.");
  }
}
