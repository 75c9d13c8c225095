package org.kegver.sibling.pkix;

import static org.kegver.sibling.base.FormatException.require;

import java.util.ArrayList;
import java.util.List;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;

/**
 * Reads IP addresses as RFC 4291, 2.2 writes them. The JDK may look the text up in DNS, and what
 * Bouncy Castle accepts depends on its version.
 */
final class IpAddresses {
  private static final int IPV6_BYTES = 16;
  private static final String NOT_AN_ADDRESS =
      "it is not an IP address; give one address, with no mask or zone";

  private IpAddresses() {}

  /** The 4 or 16 bytes. */
  static Bytes parse(String text) throws FormatException {
    return text.contains(":") ? version6(text) : version4(text);
  }

  private static Bytes version4(String text) throws FormatException {
    require(text.matches("\\d{1,3}(\\.\\d{1,3}){3}"), NOT_AN_ADDRESS);
    String[] numbers = text.split("\\.", -1);
    byte[] address = new byte[numbers.length];
    for (int i = 0; i < numbers.length; i++) {
      int number = Integer.parseInt(numbers[i]);
      require(number <= 0xff, NOT_AN_ADDRESS);
      require(
          !numbers[i].matches("0.+"),
          "a number has a leading zero, which some programs read as octal");
      address[i] = (byte) number;
    }
    return Bytes.of(address);
  }

  private static Bytes version6(String text) throws FormatException {
    String[] sides = text.split("::", 2);
    boolean hasGap = sides.length == 2;
    Bytes head = groups(sides[0], !hasGap);
    Bytes tail = hasGap ? groups(sides[1], true) : Bytes.EMPTY;
    int zeros = IPV6_BYTES - head.length() - tail.length();
    require(hasGap ? zeros > 0 : zeros == 0, NOT_AN_ADDRESS);
    return Bytes.concat(List.of(head, Bytes.of(new byte[zeros]), tail));
  }

  /** Only the last 32 bits of an address may be written as in IPv4. */
  private static Bytes groups(String text, boolean endsAddress) throws FormatException {
    String[] groups = text.isEmpty() ? new String[0] : text.split(":", -1);
    List<Bytes> parts = new ArrayList<>();
    for (int i = 0; i < groups.length; i++) {
      String group = groups[i];
      if (group.matches("\\p{XDigit}{1,4}")) {
        parts.add(Bytes.fromHex("0".repeat(4 - group.length()) + group));
      } else {
        require(endsAddress && i == groups.length - 1, NOT_AN_ADDRESS);
        parts.add(version4(group));
      }
    }
    return Bytes.concat(parts);
  }
}
