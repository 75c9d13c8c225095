package org.kegver.web.internal.pages;

import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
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

  /**
   * What a form sets for all of its codes, unless a row of a list has its own.
   *
   * @param check refuses an order that the viewer may not give, and completes the others
   */
  record Defaults(int days, int uses, String profile, UnaryOperator<Requesters.Order> check) {}

  static CodePlan ofOne(
      String label, String subject, String names, String patterns, Defaults usual) {
    Requesters.Order order =
        new Requesters.Order(
            label.strip(),
            Grant.parse(
                subject.strip(), Forms.words(names), Forms.words(patterns), usual.profile()),
            Duration.ofDays(usual.days()),
            usual.uses());
    return new CodePlan(
        List.of(usual.check().apply(order)),
        List.of(),
        Map.ofEntries(
            Map.entry("label", label),
            Map.entry("subject", subject),
            Map.entry("names", names),
            Map.entry("patterns", patterns),
            Map.entry("profile", usual.profile()),
            Map.entry("days", usual.days()),
            Map.entry("uses", usual.uses()),
            Map.entry("confirmed", true)));
  }

  static CodePlan ofList(byte[] file, Defaults usual) {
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
        list.devices().stream().map(device -> order(device, usual)).toList(),
        list.notes().stream().map(Text::sentence).toList(),
        Map.of(
            "confirmedList",
            encoded,
            "days",
            usual.days(),
            "uses",
            usual.uses(),
            "profile",
            usual.profile()));
  }

  static CodePlan ofConfirmed(String encodedList, Defaults usual) {
    byte[] file;
    try {
      file = Base64.getUrlDecoder().decode(encodedList);
    } catch (IllegalArgumentException e) {
      throw Refusal.badInput("The confirmed list is damaged; send the list again.");
    }
    return ofList(file, usual);
  }

  private static Requesters.Order order(Device device, Defaults usual) {
    try {
      return usual
          .check()
          .apply(
              new Requesters.Order(
                  device.label(),
                  Grant.parse(
                      device.subject(),
                      device.names(),
                      device.patterns(),
                      device.profile().orElse(usual.profile())),
                  Duration.ofDays(device.days().orElse(usual.days())),
                  device.uses().orElse(usual.uses())));
    } catch (Refusal refusal) {
      throw Refusal.badInput("Line " + device.line() + ": " + refusal.getMessage());
    }
  }
}
