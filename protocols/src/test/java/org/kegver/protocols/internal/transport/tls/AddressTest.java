package org.kegver.protocols.internal.transport.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.InputException;
import org.kegver.protocols.internal.offload.ServerEndpoint;

/** Addresses as people type them. Nothing here is dialled. */
class AddressTest {
  @ParameterizedTest
  @CsvSource({
    "Alice.Example.ORG:7101, alice.example.org:7101",
    "' alice.example.org:7101 ', alice.example.org:7101",
    "münchen.example.org:7101, xn--mnchen-3ya.example.org:7101",
    "[2001:db8::1]:7101, [2001:db8::1]:7101"
  })
  void isRead(String typed, String expected) {
    assertThat(Address.parse(typed)).hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          alice.example.org              | the port is missing
          alice.example.org:http         | the port must be a number
          :7101                          | the host is missing
          https://alice.example.org:7101 | leave out the scheme
          alice.example.org:7101/        | it has a path
          root@alice.example.org:7101    | a user name
          a.example:1,b.example:1        | each address on its own
          2001:db8::1:7101               | in brackets
          192.0.2.999:7101               | not a valid IP address
          kegver_alice_1:7101            | an underscore
          alice..example.org:7101        | a label is empty
          """)
  void isRefusedWithItsCause(String typed, String cause) {
    assertThatThrownBy(() -> Address.parse(typed))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void aUrlAfterAServersFileIsNotTakenForPartOfItsName() {
    assertThatThrownBy(
            () ->
                ServerEndpoint.parse(
                    "alice.pem=https://alice.example.org:7101",
                    file -> PartyCertificate.read(new byte[0])))
        .hasMessageContaining("leave out the scheme");
  }
}
