package org.kegver.protocols.internal.sharedkey.channel;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.sibling.base.Bytes;

class ChannelFrameTest {
  @ParameterizedTest
  @CsvSource({"HELLO, '', 00", "DATA, abcd, 01abcd", "END, '', 02"})
  void eachKindKeepsItsByte(ChannelFrame.Kind kind, String data, String wire) {
    ChannelFrame frame = new ChannelFrame(kind, Bytes.fromHex(data));

    assertThat(frame.encode().hex()).isEqualTo(wire);
    assertThat(ChannelFrame.decode(Bytes.fromHex(wire))).contains(frame);
  }
}
