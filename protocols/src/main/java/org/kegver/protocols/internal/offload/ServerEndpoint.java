package org.kegver.protocols.internal.offload;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.kegver.InputException;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.sibling.base.Text;

/** A server's certificate, and where to reach it. */
public record ServerEndpoint(PartyCertificate certificate, Address address) {
  public static final int MAX_SERVERS = 64;

  /** Matches text that was meant as an address, even as a URL, rather than as a file name. */
  private static final Pattern ADDRESS = Pattern.compile("[^/\\\\:]*+:(?://.*|[^/\\\\]*+/?)");

  /** Reads {@code FILE}, whose certificate gives the address, or {@code FILE=HOST:PORT}. */
  public static ServerEndpoint parse(String text, Function<Path, PartyCertificate> reader) {
    int split = text.lastIndexOf('=');
    Optional<Address> given =
        split > 0 && ADDRESS.matcher(text.substring(split + 1)).matches()
            ? Optional.of(Address.parse(text.substring(split + 1)))
            : Optional.empty();
    String file = given.isPresent() ? text.substring(0, split) : text;
    PartyCertificate certificate = reader.apply(path(file));
    Optional<Address> address = given.or(certificate::address);
    CallLimits.require(
        address.isPresent(),
        file
            + ": "
            + certificate
            + " has no address, so it is a client; give a server's certificate");
    return new ServerEndpoint(certificate, address.orElseThrow());
  }

  /** A file's name from within a longer text. */
  public static Path path(String name) {
    CallLimits.require(!name.isEmpty(), "a file's name is empty");
    try {
      return Path.of(name);
    } catch (InvalidPathException e) {
      throw new InputException(Text.quote(name) + " is not a file's name on this system");
    }
  }

  /** Reads distinct servers. One server under two entries would get both halves of a secret. */
  public static List<ServerEndpoint> parseAll(
      List<String> texts, Function<Path, PartyCertificate> reader) {
    List<ServerEndpoint> servers = texts.stream().map(text -> parse(text, reader)).toList();
    CallLimits.require(servers.size() <= MAX_SERVERS, "give at most " + MAX_SERVERS + " servers");
    for (int i = 0; i < servers.size(); i++) {
      ServerEndpoint one = servers.get(i);
      for (ServerEndpoint other : servers.subList(0, i)) {
        CallLimits.require(
            !one.certificate.name().equals(other.certificate.name())
                && !one.address.equals(other.address)
                && !one.certificate
                    .x509()
                    .getPublicKey()
                    .equals(other.certificate.x509().getPublicKey()),
            other + " and " + one + " have the same name, address or key; give each server once");
      }
    }
    return servers;
  }

  @Override
  public String toString() {
    return certificate + " at " + address;
  }
}
