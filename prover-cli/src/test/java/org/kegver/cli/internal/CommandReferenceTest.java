package org.kegver.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The manual lists every command, and shows no command or flag that the help lacks. */
class CommandReferenceTest extends CommandFixture {
  private static final Path ROOT = Path.of("..");
  private static final Pattern SUBCOMMAND = Pattern.compile("(?m)^  ([a-z][a-z-]*)  ");
  private static final Pattern OPTION = Pattern.compile("(?m)^(?: {6}|  -\\w, )(--[a-z0-9-]+)");
  private static final Pattern CODE =
      Pattern.compile("(?ms)^ *```(\\w*)\\n(.*?)^ *```|`([^`\\n]+)`");
  private static final Pattern SPAN = Pattern.compile("`([^`\\n]+)`");
  private static final Pattern CALL = Pattern.compile("(?:^|[\\s/('\"])kegver +(?=[a-z])");

  /** A name with a dot is a setting of the service, which has a test of its own. */
  private static final Pattern FLAG = Pattern.compile("(?<![\\w-])(--[a-z][a-z0-9-]*+)(?!\\.\\w)");

  /** The flags of each command. The launcher, and not the Java program, has warm-up. */
  private final Map<String, Set<String>> commands = new TreeMap<>(Map.of("warm-up", Set.of()));

  private final Set<String> groups = new HashSet<>();

  @BeforeEach
  void readTheHelp() {
    read("");
  }

  @Test
  void theReferenceListsEveryCommand() throws IOException {
    String page = Files.readString(ROOT.resolve("docs/reference/commands.md"));
    List<String> listed =
        page.substring(0, page.indexOf("\n## "))
            .lines()
            .filter(line -> line.startsWith("| `"))
            .flatMap(row -> found(SPAN, row.split("\\|", -1)[1]).stream())
            .toList();

    assertThat(listed).containsExactlyInAnyOrderElementsOf(commands.keySet());
  }

  @Test
  void everyCommandAndFlagOfTheManualExists() throws IOException {
    List<String> unknown = new ArrayList<>();
    try (Stream<Path> files = Stream.concat(Files.list(ROOT), Files.walk(ROOT.resolve("docs")))) {
      for (Path page : files.filter(file -> file.toString().endsWith(".md")).toList()) {
        unknownIn(Files.readString(page)).forEach(word -> unknown.add(page + ": " + word));
      }
    }

    assertThat(unknown).isEmpty();
  }

  @Test
  void anUnknownCommandOrFlagIsNoticed() {
    String page =
        """
        `--json`, `--lost`, `renew --san`, `kegver shared lost`, `curl --cacert` and `--cacert`
        ```sh
        kegver serve --server.port=1 --data x \\
            --json | jq --raw-output
        ```
        """;

    assertThat(unknownIn(page))
        .containsExactlyInAnyOrder("--lost", "renew --san", "kegver shared lost", "serve --json");
  }

  private void read(String command) {
    String help =
        kegver(command.equals("help") ? "help help" : (command + " --help").strip()).out();
    int list = help.indexOf("\nCommands:");
    if (list < 0) {
      commands.put(command, new HashSet<>(found(OPTION, help)));
      return;
    }
    groups.add(command);
    for (String name : found(SUBCOMMAND, help.substring(list).split("\\R\\R", -1)[0])) {
      read((command + " " + name).strip());
    }
  }

  /** A flag on its own must be one of ours, or one that the page gives to another program. */
  private List<String> unknownIn(String page) {
    List<String> unknown = new ArrayList<>();
    List<String> alone = new ArrayList<>();
    Set<String> known = new HashSet<>();
    commands.values().forEach(known::addAll);
    for (String line : commandLines(page)) {
      Matcher call = CALL.matcher(line);
      boolean named = call.find();
      String words = named ? line.substring(call.end()) : line;
      String command = commandOf(words);
      List<String> flags = found(FLAG, words);
      if (!command.isEmpty()) {
        flags.stream()
            .filter(flag -> !commands.get(command).contains(flag))
            .forEach(flag -> unknown.add(command + " " + flag));
      } else if (named && call.start() == 0 && !groups.contains(words)) {
        unknown.add(line);
      } else if (line.startsWith("--") || isShortForm(words)) {
        alone.addAll(flags);
      } else {
        known.addAll(flags);
      }
    }
    alone.stream().filter(flag -> !known.contains(flag)).forEach(unknown::add);
    return unknown;
  }

  /** Pages write "serve" for "shared serve", so only a full call is held to the service's flags. */
  private static List<String> commandLines(String page) {
    return CODE.matcher(page)
        .results()
        .filter(code -> code.group(3) != null || code.group(1).matches("sh|console|crontab|ini|"))
        .map(code -> code.group(3) != null ? code.group(3) : code.group(2))
        .map(code -> code.replace("\\\n", " "))
        .flatMap(code -> Stream.of(code.split("\\n|&&|[|;]| #|'(?=kegver )|(?=--request ')")))
        .map(line -> line.strip().replaceFirst("^(serve|request) (?=--)", ""))
        .filter(line -> !line.startsWith("#"))
        .toList();
  }

  private String commandOf(String words) {
    return commands.keySet().stream()
        .filter(command -> (words + " ").startsWith(command + " "))
        .findFirst()
        .orElse("");
  }

  /** Such as "keygen --dir", without the command's group. */
  private boolean isShortForm(String words) {
    return groups.stream().anyMatch(group -> !commandOf(group + " " + words).isEmpty());
  }

  private static List<String> found(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(match -> match.group(1)).toList();
  }
}
