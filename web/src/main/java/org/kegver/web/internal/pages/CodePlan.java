package org.kegver.web.internal.pages;

import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.kegver.InputException;
import org.kegver.evidence.sibling.tables.DeviceList;
import org.kegver.evidence.sibling.tables.DeviceList.Device;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.Refusal;
import org.kegver.web.internal.requester.Grant;
import org.kegver.web.internal.requester.Requesters;

/**
 * The codes that a form asks for, checked but not yet made.
 *
 * @param notes what was left out of a list, as sentences
 * @param confirmation the fields that the preview sends back, from which the same plan is read
 *     again. Nothing is kept in between, so any instance can serve the confirmation.
 */
record CodePlan(List<Requesters.Order> orders, List<String> notes, Map<String, ?> confirmation) {
  /** The list comes back in base64, and must then still fit into a body of 1 MiB. */
  private static final int MAX_LIST_BYTES = 750_000;

  static CodePlan ofOne(String label, String subject, String names, int days, int uses) {
    List<String> words =
        Arrays.stream(names.split("[\\s\\h,;]+", -1)).filter(word -> !word.isEmpty()).toList();
    Requesters.Order order =
        new Requesters.Order(
            label.strip(), Grant.parse(subject.strip(), words), Duration.ofDays(days), uses);
    return new CodePlan(
        List.of(order),
        List.of(),
        Map.ofEntries(
            Map.entry("label", label),
            Map.entry("subject", subject),
            Map.entry("names", names),
            Map.entry("days", days),
            Map.entry("uses", uses),
            Map.entry("confirmed", true)));
  }

  /** The days and the uses are for the rows that give none. */
  static CodePlan ofList(byte[] file, int days, int uses) {
    if (file.length > MAX_LIST_BYTES) {
      throw Refusal.badInput("The list is larger than 750 KB; split it, or use kegver codes.");
    }
    DeviceList list;
    try {
      list = DeviceList.read(file);
    } catch (InputException e) {
      throw Refusal.badInput(Text.sentence(String.valueOf(e.getMessage())));
    }
    if (list.devices().size() > Requesters.MAX_BATCH) {
      throw Refusal.badInput(
          "The list has more than " + Text.count(Requesters.MAX_BATCH, "device") + "; split it.");
    }
    String encoded = Base64.getUrlEncoder().encodeToString(file);
    return new CodePlan(
        list.devices().stream().map(device -> order(device, days, uses)).toList(),
        list.notes().stream().map(Text::sentence).toList(),
        Map.of("confirmedList", encoded, "days", days, "uses", uses));
  }

  static CodePlan ofConfirmed(String encodedList, int days, int uses) {
    byte[] file;
    try {
      file = Base64.getUrlDecoder().decode(encodedList);
    } catch (IllegalArgumentException e) {
      throw Refusal.badInput("The confirmed list is damaged; send the list again.");
    }
    return ofList(file, days, uses);
  }

  private static Requesters.Order order(Device device, int days, int uses) {
    try {
      return new Requesters.Order(
          device.label(),
          Grant.parse(device.subject(), device.names()),
          Duration.ofDays(device.days().orElse(days)),
          device.uses().orElse(uses));
    } catch (Refusal refusal) {
      throw Refusal.badInput("Line " + device.line() + ": " + refusal.getMessage());
    }
  }
}
