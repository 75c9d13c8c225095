package org.kegver.evidence.sibling.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.sibling.base.FormatException;

class NameTemplateTest {
  private static final List<String> TEMPLATES =
      List.of(
          "DNS:{a}.{b}.example.org",
          "URI:spiffe://{a}.org/{b}/x",
          "email:{a}@{b}.org",
          "URI:spiffe://x.org/{a}/{b}");

  @Test
  void claimsFillLabelsAndSegments() throws FormatException {
    assertThat(NameTemplate.fill(TEMPLATES, Map.of("a", "api", "b", "pay")).texts())
        .containsExactly(
            "DNS:api.pay.example.org",
            "URI:spiffe://api.org/pay/x",
            "email:api@pay.org",
            "URI:spiffe://x.org/api/pay");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "", "*", ".", "..", "a/b", "a%2fb", "a,DNS:b", "a@b", "a:1", "a?b", "a#b", "a b", "a\n",
        "a\0", "{b}", "é"
      })
  void noClaimWidensAName(String text) {
    for (String template : TEMPLATES) {
      assertThatThrownBy(() -> NameTemplate.fill(List.of(template), Map.of("a", text, "b", "pay")))
          .hasMessageContaining("is not one");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.b", "Api", "xn--pple-43d", "-a", "_acme"})
  void someSegmentsAreNoLabels(String text) throws FormatException {
    Map<String, String> claims = Map.of("a", text, "b", "pay");
    assertThatThrownBy(() -> NameTemplate.fill(TEMPLATES.subList(0, 1), claims))
        .hasMessageContaining("DNS label");
    assertThat(NameTemplate.fill(TEMPLATES.subList(3, 4), claims).texts())
        .containsExactly("URI:spiffe://x.org/" + text + "/pay");
  }

  @Test
  void differentClaimsNeverGiveOneName() {
    List<String> values =
        List.of("a", "A", "b", "a-b", "a.b", "a/b", "a.", "b.a", "a@b", "/", "-", "");
    Map<String, List<String>> owners = new HashMap<>();
    for (String template : TEMPLATES) {
      for (String a : values) {
        for (String b : values) {
          FormatException.orEmpty(
                  () -> NameTemplate.fill(List.of(template), Map.of("a", a, "b", b)))
              .map(names -> names.altNames().get(0).comparable())
              .ifPresent(name -> assertThat(owners.put(name, List.of(a, b))).as(name).isNull());
        }
      }
    }
    assertThat(owners).hasSizeGreaterThan(50);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{a}.example.org",
        "DNS:{a}-{b}.example.org",
        "DNS:x{a}.example.org",
        "DNS:{a}",
        "DNS:example.{a}",
        "DNS:{}.example.org",
        "DNS:{a.example.org",
        "DNS:{a}.Example.org",
        "IP:10.0.0.{a}",
        "URI:{a}://example.org",
        "URI:spiffe://{a}/x",
        "URI:spiffe://example.org/{a}.{b}",
        "URI:https://example.org/?{a}"
      })
  void aClaimMustBeAWholeLabelOrSegment(String template) {
    assertThatThrownBy(() -> NameTemplate.parse(template)).hasMessageContaining("whole label");
  }

  @ParameterizedTest
  @CsvSource({
    "DNS:{a}.{b}.org, DNS:{b}.{a}.org, true",
    "DNS:{a}.x.org, DNS:y.{a}.org, true",
    "DNS:*.x.org, DNS:y.x.org, true",
    "URI:spiffe://x.org/{a}, URI:spiffe://x.org/b.c, true",
    "DNS:{a}.x.org, DNS:{a}.y.org, false",
    "DNS:{a}.x.org, DNS:{a}.{b}.x.org, false",
    "DNS:{a}.x.org, email:{a}@x.org, false",
    "URI:spiffe://x.org/ns/{a}, URI:spiffe://x.org/ci/{a}, false"
  })
  void templatesThatCouldGiveOneNameOverlap(String one, String other, boolean overlap)
      throws FormatException {
    assertThat(NameTemplate.parse(one).overlaps(NameTemplate.parse(other))).isEqualTo(overlap);
  }
}
