package org.kegver.protocols.internal.sharedkey.cluster;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kegver.InputException;
import org.kegver.protocols.internal.sharedkey.share.Quorum;
import org.kegver.protocols.internal.transport.tls.Address;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.format.FormatLimits;

/** The text of cluster.conf, which docs/shared-files.md describes. */
public final class ClusterFile {
  private static final String MAGIC = "kegver-cluster";
  private static final int MAX_LINES = 20_000;

  /** A line's words, and the certificate below it if it has one. Lines count from 0. */
  private record Entry(List<String> words, String pem, int first, int last) {
    PartyCertificate card() {
      if (pem.isEmpty()) {
        throw new InputException(
            "the certificate of " + Text.quote(words.get(1)) + " must follow this line");
      }
      PartyCertificate card = PartyCertificate.read(pem.getBytes(StandardCharsets.UTF_8));
      if (!card.name().equals(words.get(1))) {
        throw new InputException(
            "the certificate below is that of " + card + ", not of " + Text.quote(words.get(1)));
      }
      return card;
    }

    void expect(String form) {
      if (words.size() != form.split(" ", -1).length) {
        throw new InputException("write this line as: " + form);
      }
    }
  }

  private ClusterFile() {}

  /** Whether the file says that it is one of these. */
  public static boolean matches(byte[] file) {
    return Text.decode(file)
        .lines()
        .map(ClusterFile::words)
        .filter(words -> !words.isEmpty())
        .findFirst()
        .filter(words -> words.get(0).equals(MAGIC))
        .isPresent();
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
    Map<String, Integer> numbers = new HashMap<>();
    Map<PartyCertificate, Address> servers = new HashMap<>();
    List<PartyCertificate> clients = new ArrayList<>();
    for (Entry entry : entries(lines(file))) {
      try {
        if (servers.size() > Quorum.MAX_SERVERS || clients.size() > Cluster.MAX_CLIENTS) {
          break;
        }
        switch (entry.words().get(0)) {
          case MAGIC, "threshold", "bits" -> number(entry, numbers);
          case "server" -> {
            entry.expect("server NAME HOST:PORT");
            if (servers.put(entry.card(), Address.parse(entry.words().get(2))) != null) {
              throw new InputException("this server is given twice");
            }
          }
          case "client" -> {
            entry.expect("client NAME");
            clients.add(entry.card());
          }
          default ->
              throw new InputException(
                  "a line begins with threshold, bits, server or client, not "
                      + Text.quote(entry.words().get(0)));
        }
      } catch (InputException e) {
        throw e.in("line " + (entry.first() + 1));
      }
    }
    return new Cluster(servers, clients, required(numbers, "threshold"), required(numbers, "bits"));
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
    List<Entry> entries = entries(lines);
    Collections.reverse(entries);
    for (Entry entry : entries) {
      if (entry.words().get(0).equals("client") && removed.contains(entry.words().get(1))) {
        int from = entry.first() - (lines.get(entry.first() - 1).isBlank() ? 1 : 0);
        lines.subList(from, entry.last() + 1).clear();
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
    if (file.length > FormatLimits.FILE_BYTES) {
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

  private static List<Entry> entries(List<String> lines) {
    List<Entry> entries = new ArrayList<>();
    int at = 0;
    while (at < lines.size()) {
      int first = at;
      List<String> words = words(lines.get(at++));
      if (words.isEmpty()) {
        continue;
      }
      if (!words.get(0).startsWith("-----BEGIN")) {
        entries.add(new Entry(words, "", first, first));
        continue;
      }
      // The first entry is the version, so there is one above.
      Entry above = entries.remove(entries.size() - 1);
      if (!above.pem().isEmpty() || !List.of("server", "client").contains(above.words().get(0))) {
        throw new InputException(
            "line "
                + (first + 1)
                + ": this certificate has no server or client line of its own above it");
      }
      while (at < lines.size() && !lines.get(at - 1).contains("-----END")) {
        at++;
      }
      entries.add(
          new Entry(
              above.words(), String.join("\n", lines.subList(first, at)), above.first(), at - 1));
    }
    return entries;
  }

  private static List<String> words(String line) {
    int comment = line.indexOf('#');
    String content = comment < 0 ? line : line.substring(0, comment);
    return Stream.of(content.replace('\u00a0', ' ').strip().split("\\s+", 5))
        .filter(word -> !word.isEmpty())
        .toList();
  }

  private static void number(Entry entry, Map<String, Integer> numbers) {
    String key = entry.words().get(0);
    entry.expect(key + " NUMBER");
    String value = entry.words().get(1);
    if (key.equals(MAGIC) && !value.equals("1")) {
      throw new InputException(
          "the file has version " + Text.quote(value) + ", and this KEGVER reads only version 1");
    }
    if (!value.matches("[0-9]{1,6}")) {
      throw new InputException(Text.quote(value) + " is not a number that fits here");
    }
    if (numbers.put(key, Integer.parseInt(value)) != null) {
      throw new InputException(key + " is given twice");
    }
  }

  private static int required(Map<String, Integer> numbers, String key) {
    Integer value = numbers.get(key);
    if (value == null) {
      throw new InputException("the line \"" + key + " NUMBER\" is missing");
    }
    return value;
  }
}
