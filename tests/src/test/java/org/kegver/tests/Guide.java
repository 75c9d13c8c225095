package org.kegver.tests;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the commands of a page of the manual, and what the page says that they print. */
final class Guide {
  private static final Pattern PART =
      Pattern.compile(
          "(?ms)^ *```(?<kind>\\w*)\\n(?<body>.*?)^ *```$"
              + "|^<!-- The test stops the service here\\. -->$");
  private static final Pattern SERVER = Pattern.compile("(\\./)?kegver (\\w+ )?serve( .*)?");
  private static final Pattern FOLDER = Pattern.compile("--dir[ =](\\S+)");

  private Guide() {}

  /** A script, where it is from, and the lines that it must print, in their order. */
  record Block(String source, String script, List<String> expected) {
    /** The first expected line that the output lacks, and all after it. */
    List<String> missingFrom(String output) {
      int found = 0;
      for (String line : output.lines().toList()) {
        if (found < expected.size() && squeezed(line).matches(pattern(expected.get(found)))) {
          found++;
        }
      }
      return expected.subList(found, expected.size());
    }
  }

  /** The {@code sh} blocks, each with the {@code text} block that is the next block after it. */
  static List<Block> blocks(String name, String page) {
    List<Block> blocks = new ArrayList<>();
    boolean afterCommands = false;
    for (Matcher part = PART.matcher(page); part.find(); ) {
      String kind = part.group("kind");
      String source = name + ":" + (page.substring(0, part.start()).lines().count() + 1);
      if (kind == null) {
        blocks.add(new Block(source, "stop_server service", List.of()));
      } else if (kind.equals("sh")) {
        blocks.add(new Block(source, script(part.group("body")), List.of()));
      } else if (kind.equals("text") && afterCommands) {
        Block last = blocks.remove(blocks.size() - 1);
        List<String> lines =
            part.group("body")
                .lines()
                .map(Guide::squeezed)
                .filter(line -> !line.isEmpty() && !line.equals("..."))
                .toList();
        blocks.add(new Block(last.source(), last.script(), lines));
      }
      afterCommands = "sh".equals(kind);
    }
    return blocks;
  }

  /** A reader gives each server a terminal of its own, so here it goes into the background. */
  private static String script(String body) {
    return body.stripTrailing()
        .stripIndent()
        .replace("\\\n", "")
        .lines()
        .map(line -> SERVER.matcher(line).matches() ? inBackground(line) : line)
        .collect(Collectors.joining("\n"));
  }

  private static String inBackground(String line) {
    Matcher folder = FOLDER.matcher(line);
    String name = folder.find() ? folder.group(1) : "service";
    return "start_server " + name + " " + line.replaceAll(" +&( +#.*)?$", "");
  }

  private static String pattern(String expected) {
    return Stream.of(expected.split(" ?\\.\\.\\. ?", -1))
        .map(Pattern::quote)
        .collect(Collectors.joining(".*"));
  }

  private static String squeezed(String line) {
    return line.strip().replaceAll("\\s+", " ");
  }
}
