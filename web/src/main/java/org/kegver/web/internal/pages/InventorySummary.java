package org.kegver.web.internal.pages;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.kegver.web.internal.search.InventoryCounts;
import org.kegver.web.internal.search.InventoryQuery;
import org.kegver.web.internal.search.InventoryStatus;
import org.kegver.web.internal.search.LiveCertificates;

/** The counts of the inventory, each with the query of its list. */
final class InventorySummary {
  private static final int MAX_GROUPS = 50;

  /** The count is empty where there is none to show. */
  record StatusLink(String status, String title, String count, String query) {}

  record GroupLine(String name, List<StatusLink> counts) {}

  /** The largest groups, and how many others there are. */
  record GroupTable(String title, List<GroupLine> lines, int more) {}

  private InventorySummary() {}

  static String title(InventoryStatus status) {
    return switch (status) {
      case LIVE -> "Live";
      case EXPIRING -> "Expiring soon";
      case EXPIRED -> "Expired";
      case REVOKED -> "Revoked";
      case COMPROMISED -> "Compromised";
    };
  }

  static List<StatusLink> links(ListForm form, Optional<List<InventoryCounts.Cell>> cells) {
    ListForm plain = form.with("after", "").with("since", "").with("on", "");
    return Arrays.stream(InventoryStatus.values())
        .map(
            status ->
                new StatusLink(
                    status.toString(),
                    title(status),
                    cells.map(all -> PageText.number(InventoryCounts.sum(all, status))).orElse(""),
                    plain.with("status", status.toString()).query()))
        .toList();
  }

  static List<GroupTable> tables(ListForm form, List<InventoryCounts.Cell> cells) {
    return cells.isEmpty()
        ? List.of()
        : List.of(
            table("Team", LiveCertificates.Group::team, form, cells),
            table("Profile", LiveCertificates.Group::profile, form, cells));
  }

  static String groupName(String name) {
    return name.isEmpty() ? InventoryQuery.NONE : name;
  }

  private static GroupTable table(
      String title,
      Function<LiveCertificates.Group, String> name,
      ListForm form,
      List<InventoryCounts.Cell> cells) {
    Map<String, List<InventoryCounts.Cell>> groups =
        cells.stream()
            .collect(
                Collectors.groupingBy(
                    cell -> groupName(name.apply(cell.group())),
                    TreeMap::new,
                    Collectors.toList()));
    List<GroupLine> lines =
        groups.entrySet().stream()
            .sorted(
                Comparator.comparingLong(
                    group -> -InventoryCounts.sum(group.getValue(), InventoryStatus.LIVE)))
            .limit(MAX_GROUPS)
            .map(
                group ->
                    new GroupLine(
                        group.getKey(),
                        links(
                            form.with(title.toLowerCase(Locale.ROOT), group.getKey()),
                            Optional.of(group.getValue()))))
            .toList();
    return new GroupTable(title, lines, groups.size() - lines.size());
  }
}
