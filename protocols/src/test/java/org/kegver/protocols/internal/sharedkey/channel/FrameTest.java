package org.kegver.protocols.internal.sharedkey.channel;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.sibling.base.Bytes;

class FrameTest {
  @ParameterizedTest
  @CsvSource({"HELLO, '', 00", "DATA, abcd, 01abcd", "END, '', 02"})
  void eachKindKeepsItsByte(Frame.Kind kind, String data, String wire) {
    Frame frame = new Frame(kind, Bytes.fromHex(data));

    assertThat(frame.encode().hex()).isEqualTo(wire);
    assertThat(Frame.decode(Bytes.fromHex(wire))).contains(frame);
  }
}
