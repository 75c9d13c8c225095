package org.kegver.cli.internal.enroll;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kegver.cli.internal.shell.OptionValues;
import org.kegver.cli.internal.shell.Shell;
import org.kegver.client.sibling.FolderSearch;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The folders that {@code renew} or {@code status} works on, and when they are due. */
final class FolderArguments {
  @Parameters(paramLabel = "DIR", arity = "1..*", description = "The --out of `kegver enroll`.")
  List<Path> paths = new ArrayList<>();

  @Option(names = "--all", description = "Take every certificate folder under each DIR.")
  boolean all;

  @Option(
      names = "--days-left",
      paramLabel = "N",
      description = "A renewal is due when fewer days are left. Default: a third of the lifetime.")
  @Nullable Integer daysLeft;

  boolean areSeveral() {
    return all || paths.size() > 1;
  }

  @Nullable Duration margin() {
    if (daysLeft == null) {
      return null;
    }
    OptionValues.requireAtLeast("--days-left", daysLeft, 1);
    return Duration.ofDays(daysLeft);
  }

  /**
   * Each folder once, unless only links lead to it. A link never stands in for another name, since
   * its maker could then have root refuse the folder.
   */
  List<Path> find(Shell shell) {
    Map<Path, Path> byRealPath = new LinkedHashMap<>();
    Map<Path, Path> links = new LinkedHashMap<>();
    for (Path given : paths) {
      Path whole = shell.resolve(given);
      for (Path found : all ? FolderSearch.under(whole) : List.of(whole)) {
        Path name = given.resolve(whole.relativize(found));
        if (all && Files.isSymbolicLink(found)) {
          links.put(name, real(found));
        } else {
          byRealPath.putIfAbsent(real(found), name);
        }
      }
    }
    links.values().removeIf(byRealPath::containsKey);
    return Stream.concat(byRealPath.values().stream(), links.keySet().stream()).toList();
  }

  private static Path real(Path folder) {
    try {
      return folder.toRealPath();
    } catch (IOException reportedWhenUsed) {
      return folder;
    }
  }
}
