package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each relative link of the manual leads to a file, and to a heading if it names one. */
class DocLinksTest {
  private static final Path DOCS = Build.ROOT.resolve("docs");
  private static final Pattern FENCED = Pattern.compile("(?ms)^ *```.*?^ *```");
  private static final Pattern CODE = Pattern.compile("`[^`\\n]*`");
  private static final Pattern LINK = Pattern.compile("]\\((?![a-z]+:)([^)#\\s]*)#?([^)\\s]*)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

  @Test
  void everyLinkResolves() throws IOException {
    List<String> broken = new ArrayList<>();
    List<Path> pages = new ArrayList<>(pages(Build.ROOT, 1));
    pages.addAll(pages(DOCS, 2));
    for (Path page : pages) {
      brokenLinks(page).forEach(link -> broken.add(Build.ROOT.relativize(page) + ": " + link));
    }

    assertThat(broken).isEmpty();
  }

  @Test
  void theIndexListsEveryPage() throws IOException {
    Path index = DOCS.resolve("README.md");
    List<Path> listed =
        LINK.matcher(prose(index)).results().map(link -> DOCS.resolve(link.group(1))).toList();

    assertThat(pages(DOCS, 2)).filteredOn(page -> !page.equals(index)).isSubsetOf(listed);
  }

  @Test
  void aLostFileOrHeadingIsNoticed(@TempDir Path folder) throws IOException {
    Path page =
        Files.writeString(
            folder.resolve("a.md"),
            """
            ## 8. The `--ca` option
            [good](#8-the---ca-option) [good](a.md) [lost](b.md) [`lost`](a.md#comment) `[a](b)`
            ```sh
            # comment
            ```
            """);

    assertThat(brokenLinks(page)).containsExactly("](b.md)", "](a.md#comment)");
  }

  private static List<Path> pages(Path folder, int depth) throws IOException {
    try (Stream<Path> files = Files.walk(folder, depth)) {
      List<Path> pages = files.filter(file -> file.toString().endsWith(".md")).toList();
      assertThat(pages).isNotEmpty();
      return pages;
    }
  }

  private static List<String> brokenLinks(Path page) throws IOException {
    List<String> broken = new ArrayList<>();
    for (MatchResult link :
        LINK.matcher(CODE.matcher(prose(page)).replaceAll("")).results().toList()) {
      Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
      String anchor = link.group(2);
      if (!Files.exists(target) || !(anchor.isEmpty() || anchors(target).contains(anchor))) {
        broken.add(link.group());
      }
    }
    return broken;
  }

  /** As GitHub makes them. */
  private static List<String> anchors(Path page) throws IOException {
    return HEADING
        .matcher(prose(page))
        .results()
        .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
        .map(heading -> heading.replaceAll("[^\\p{L}\\p{N}_ -]", "").replace(' ', '-'))
        .toList();
  }

  private static String prose(Path page) throws IOException {
    return FENCED.matcher(Files.readString(page)).replaceAll("");
  }
}
