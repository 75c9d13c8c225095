package org.kegver.protocols.internal.sharedkey.cluster;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.share.Quorum;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.ConfigFile;
import org.kegver.sibling.format.ConfigFile.Setting;
import org.kegver.sibling.format.UserFile;

/** The text of cluster.conf, which docs/reference/shared-keys.md describes. */
public final class ClusterFile {
  private static final String MAGIC = "kegver-cluster";
  private static final String SERVER = "server NAME HOST:PORT";
  private static final int MAX_LINES = 20_000;

  private static final List<String> NUMBERS = List.of(MAGIC, "threshold", "bits");

  /** A server's or a client's line, and the certificate below it, which ends on the last line. */
  private record Party(Setting setting, PartyCertificate certificate, int lastLine) {
    boolean isServer() {
      return setting.name().equals("server");
    }
  }

  private ClusterFile() {}

  /** Whether the file says that it is one of these. */
  public static boolean matches(byte[] file) {
    return ConfigFile.beginsWith(file, MAGIC);
  }

  public static String write(Cluster cluster) {
    StringBuilder text =
        new StringBuilder(
            """
            # The servers of a shared RSA key, and its clients. This file holds no secret.
            # You may change addresses, and add or remove clients. All else must be the same everywhere.
            """);
    text.append(MAGIC).append(" 1\n");
    text.append("threshold ").append(cluster.quorum().threshold()).append('\n');
    text.append("bits ").append(cluster.bits()).append('\n');
    for (PartyCertificate server : cluster.servers()) {
      text.append("\nserver " + server + " " + cluster.address(server) + "\n" + server.pem());
    }
    cluster.clients().forEach(client -> text.append(clientEntry(client)));
    return text.toString();
  }

  public static Cluster read(byte[] file) {
    List<String> lines = lines(file);
    ConfigFile config = ConfigFile.ofWords(file);
    Setting version = config.required(MAGIC);
    String number = words(version, MAGIC + " NUMBER").get(0);
    if (!number.equals("1")) {
      throw version.error(
          "the file has version " + Text.quote(number) + ", and this KEGVER reads only version 1");
    }
    Map<PartyCertificate, Address> servers = new HashMap<>();
    List<PartyCertificate> clients = new ArrayList<>();
    for (Party party : parties(config, lines)) {
      if (!party.isServer()) {
        clients.add(party.certificate());
        continue;
      }
      String address = words(party.setting(), SERVER).get(1);
      if (servers.put(party.certificate(), party.setting().parse(line -> Address.parse(address)))
          != null) {
        throw party.setting().error("this server is given twice");
      }
    }
    int bits = number(config, "bits");
    return new Cluster(servers, clients, number(config, "threshold"), bits);
  }

  /** The file with some clients removed and then some added. Its comments stay. */
  public static String withClients(
      byte[] file, List<String> removed, List<PartyCertificate> added) {
    List<String> known = read(file).clients().stream().map(PartyCertificate::name).toList();
    for (String name : removed) {
      if (!known.contains(name)) {
        throw new InputException("there is no client named " + Text.quote(name));
      }
    }
    for (PartyCertificate client : added) {
      if (known.contains(client.name()) && !removed.contains(client.name())) {
        throw new InputException(
            "there is a client named %s already; to replace its certificate, add --remove-client %<s"
                .formatted(client.name()));
      }
    }
    List<String> lines = lines(file);
    List<Party> parties = parties(ConfigFile.ofWords(file), lines);
    Collections.reverse(parties);
    for (Party party : parties) {
      if (!party.isServer() && removed.contains(party.certificate().name())) {
        int first = party.setting().line() - 1;
        lines.subList(first - (lines.get(first - 1).isBlank() ? 1 : 0), party.lastLine()).clear();
      }
    }
    String text =
        String.join("\n", lines)
            + "\n"
            + added.stream().map(ClusterFile::clientEntry).collect(Collectors.joining());
    read(text.getBytes(StandardCharsets.UTF_8));
    return text;
  }

  private static String clientEntry(PartyCertificate client) {
    return "\nclient " + client + "\n" + client.pem();
  }

  private static List<String> lines(byte[] file) {
    if (file.length > UserFile.MAX_BYTES) {
      throw new InputException("the file is larger than 4 MiB");
    }
    if (!matches(file)) {
      throw new InputException(
          "this is not a cluster's configuration, which begins with the line \"" + MAGIC + " 1\"");
    }
    List<String> lines = Text.decode(file).lines().limit(MAX_LINES + 1L).toList();
    if (lines.size() > MAX_LINES) {
      throw new InputException("the file has more than " + Text.count(MAX_LINES, "line"));
    }
    return new ArrayList<>(lines);
  }

  /** Stops once there are too many parties for a cluster, since verifying each one takes time. */
  private static List<Party> parties(ConfigFile config, List<String> lines) {
    List<Party> parties = new ArrayList<>();
    Iterator<Setting> settings = config.all().iterator();
    while (settings.hasNext() && parties.size() <= Quorum.MAX_SERVERS + Cluster.MAX_CLIENTS) {
      Setting setting = settings.next();
      if (setting.name().equals("server") || setting.name().equals("client")) {
        parties.add(party(setting, settings, lines));
      } else if (setting.name().startsWith("-----BEGIN")) {
        throw setting.error("this certificate has no server or client line of its own above it");
      } else if (!NUMBERS.contains(setting.name())) {
        throw setting.error(
            "a line begins with threshold, bits, server or client, not "
                + Text.quote(setting.name()));
      }
    }
    return parties;
  }

  private static Party party(Setting setting, Iterator<Setting> below, List<String> lines) {
    String name = words(setting, setting.name().equals("server") ? SERVER : "client NAME").get(0);
    Setting begin = below.hasNext() ? below.next() : setting;
    if (!begin.name().startsWith("-----BEGIN")) {
      throw setting.error("the certificate of " + Text.quote(name) + " must follow this line");
    }
    int last = begin.line();
    while (below.hasNext() && !lines.get(last - 1).contains("-----END")) {
      last = below.next().line();
    }
    byte[] pem =
        String.join("\n", lines.subList(begin.line() - 1, last)).getBytes(StandardCharsets.UTF_8);
    PartyCertificate certificate = setting.parse(line -> PartyCertificate.read(pem));
    if (!certificate.name().equals(name)) {
      throw setting.error(
          "the certificate below is that of " + certificate + ", not of " + Text.quote(name));
    }
    return new Party(setting, certificate, last);
  }

  /** The words after the line's name. No word can contain #, so any # starts a comment. */
  private static List<String> words(Setting setting, String form) {
    List<String> words = List.of(setting.value().split("#", 2)[0].split("\\s+", 4));
    if (words.contains("") || words.size() != form.split(" ", -1).length - 1) {
      throw setting.error("write this line as: " + form);
    }
    return words;
  }

  private static int number(ConfigFile config, String name) {
    String form = name + " NUMBER";
    Setting setting =
        config
            .optional(name)
            .orElseThrow(() -> new InputException("the line \"" + form + "\" is missing"));
    String value = words(setting, form).get(0);
    if (!value.matches("[0-9]{1,6}")) {
      throw setting.error(Text.quote(value) + " is not a number that fits here");
    }
    return Integer.parseInt(value);
  }
}
