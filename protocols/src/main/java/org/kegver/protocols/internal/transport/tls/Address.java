package org.kegver.protocols.internal.transport.tls;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import org.kegver.InputException;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.HostAndPort;

/**
 * A host and a TCP port.
 *
 * @param host a name or an IP address, without brackets
 * @param port 0 asks a listener to pick a free one; {@link #parse} does not accept it
 */
public record Address(String host, int port) {
  /** Reads {@code host:port}, or {@code [IPv6]:port}. */
  public static Address parse(String text) {
    try {
      HostAndPort parsed = HostAndPort.parse(text);
      FormatException.require(parsed.port().isPresent(), "the port is missing");
      return new Address(parsed.host().replaceAll("[\\[\\]]", ""), parsed.port().orElseThrow());
    } catch (FormatException e) {
      throw new InputException(
          Text.quote(text)
              + " is not an address: "
              + e.getMessage()
              + ". Write a host and a port, as in alice.example.org:7101, 192.0.2.1:7101 or"
              + " [2001:db8::1]:7101");
    }
  }

  static Address of(InetSocketAddress socket) {
    return new Address(socket.getAddress().getHostAddress(), socket.getPort());
  }

  /**
   * Where a server listens by default if others dial this address. That is every interface, unless
   * this is localhost or one of the machine's own IP addresses: a name may resolve differently
   * here, and a router may forward the port.
   */
  public Address toListenOn() {
    return host.equalsIgnoreCase("localhost") || (isNumeric() && isOfThisMachine())
        ? this
        : new Address("0.0.0.0", port);
  }

  /** Whether the host is all zeros, which a server can listen on and nobody can dial. */
  public boolean isEveryInterface() {
    return host.matches("[0.:]+");
  }

  boolean isNumeric() {
    return host.contains(":") || host.matches("\\d+(\\.\\d+){3}");
  }

  private boolean isOfThisMachine() {
    try {
      InetAddress ip = InetAddress.getByName(host);
      return ip.isLoopbackAddress() || NetworkInterface.getByInetAddress(ip) != null;
    } catch (IOException unknown) {
      return false;
    }
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
