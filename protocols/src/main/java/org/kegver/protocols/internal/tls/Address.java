package org.kegver.protocols.internal.tls;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.URI;
import java.net.URISyntaxException;
import org.kegver.InputException;
import org.kegver.internal.Text;

/**
 * A host and a TCP port.
 *
 * @param host a name or an IP address, without brackets
 * @param port 0 asks a listener to pick a free one; {@link #parse} does not accept it
 */
public record Address(String host, int port) {
  private static final int MAX_PORT = 65_535;
  private static final int MAX_LENGTH = 260;

  /** Reads {@code host:port}, or {@code [IPv6]:port}. */
  public static Address parse(String text) {
    try {
      URI uri = new URI("//" + text);
      String host = uri.getHost();
      if (host != null
          && text.length() <= MAX_LENGTH
          && text.equals(host + ":" + uri.getPort())
          && uri.getPort() >= 1
          && uri.getPort() <= MAX_PORT) {
        return new Address(host.replaceAll("[\\[\\]]", ""), uri.getPort());
      }
    } catch (URISyntaxException malformed) {
      // Said below.
    }
    throw new InputException(
        Text.quote(text)
            + " is not an address; write a host and a port, as in alice.example.org:7101,"
            + " 192.0.2.1:7101 or [2001:db8::1]:7101");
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
