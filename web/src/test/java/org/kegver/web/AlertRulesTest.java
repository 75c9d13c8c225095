package org.kegver.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.kegver.web.internal.security.Role;

/** The Prometheus rules of the release archive. */
class AlertRulesTest {
  @Test
  void eachMetricAndEachExpiryThatARuleNamesExists() throws Exception {
    String rules = Files.readString(Path.of("../docs/ca/alerts.yml"));
    TestService service = TestService.shared();
    service.enroll();

    String metrics = service.as(Role.MONITOR).get("/actuator/prometheus").assertStatus(200).text();

    // Only a service with a shared key has the others, so ShareServersTest looks for them.
    assertThat(find("(kegver_(?!share_)\\w+)", rules))
        .isNotEmpty()
        .allSatisfy(name -> assertThat(metrics).containsPattern("(?m)^" + name + "[ {]"));
    assertThat(find("what!?=(\"[^\"]+\")", rules))
        .isNotEmpty()
        .allSatisfy(label -> assertThat(metrics).contains("what=" + label));
  }

  static List<String> find(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(found -> found.group(1)).toList();
  }
}
