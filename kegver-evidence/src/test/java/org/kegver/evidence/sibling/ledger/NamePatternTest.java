package org.kegver.evidence.sibling.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.Names;

class NamePatternTest {
  private static final int TRIALS = 20_000;
  private static final List<String> PIECES =
      List.of(
          "a a B pay pay . . . / / / .. * @ : :443 ? # %2e %2f \\ ; - \0 \n \u212a \u00e9 xn--"
              .split(" "));

  private final Random random = new Random(5280);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          **.pay.test          | DNS   | a.b.PAY.test                  | true
          **.Pay.test.         | DNS   | a.pay.test                    | true
          **.b\u00fccher.test  | DNS   | a.xn--bcher-kva.test          | true
          **.pay.test          | DNS   | pay.test                      | false
          **.pay.test          | DNS   | repay.test                    | false
          **.pay.test          | DNS   | *.pay.test                    | false
          **.pay.test          | DNS   | a.pay.test.                   | false
          **.pay.test          | URI   | a.pay.test                    | false
          **.pay.test          | EMAIL | a@b.pay.test                  | false
          pay.test             | DNS   | PAY.test                      | true
          pay.test             | DNS   | a.pay.test                    | false
          **@pay.test          | EMAIL | Ann.Lee@PAY.test              | true
          **@pay.test          | EMAIL | a@b.pay.test                  | false
          **@pay.test          | EMAIL | a@bank.test@pay.test          | false
          **@pay.test          | EMAIL | a%bank.test@pay.test          | false
          spiffe://t/pay/**    | URI   | spiffe://t/pay/a/b            | true
          spiffe://t/pay/**    | URI   | spiffe://t/pay                | false
          spiffe://t/pay/**    | URI   | spiffe://t/payroll/a          | false
          spiffe://t/pay/**    | URI   | spiffe://t/Pay/a              | false
          spiffe://t/pay/**    | URI   | spiffe://t/pay/../hr          | false
          spiffe://t/pay/**    | URI   | spiffe://t/pay/%2e%2e/hr      | false
          spiffe://t/pay/**    | URI   | spiffe://t/pay/a?b            | false
          spiffe://t/**        | URI   | spiffe://t:1/a                | false
          spiffe://t/**        | URI   | spiffe://t@u/a                | false
          """)
  void matchesWholeLabelsAndSegmentsOfItsKind(
      String pattern, AltName.Kind kind, String name, boolean matches) throws FormatException {
    assertThat(NamePattern.parse(pattern).matches(raw(kind, name))).isEqualTo(matches);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "**",
        "**.",
        "*.pay.test",
        ".pay.test",
        "**.*.test",
        "a.**.test",
        "**pay.test",
        "spiffe://**",
        "spiffe://t/a**",
        "spiffe://t/../**",
        "spiffe://u@t/**",
        "spiffe://t/a?b/**",
        "spiffe://t//**",
        "pay.test/**",
        "10.1.2.3/16",
        "10.0.0.0/33",
        "URI:**.pay.test"
      })
  void anUnclearPatternIsRefused(String text) {
    assertThatThrownBy(() -> NamePattern.parse(text)).hasMessageStartingWith("the pattern ");
  }

  @Test
  void whateverMatchesADomainIsAPlainHostBelowIt() throws FormatException {
    NamePattern pattern = NamePattern.parse("**.pay.test");
    List<AltName> matched = matched(pattern, AltName.Kind.DNS, "", ".pay.test");
    matched.addAll(matched(pattern, AltName.Kind.DNS, "", "pay.test"));

    assertThat(matched).hasSizeGreaterThan(100);
    for (AltName name : matched) {
      String lower = name.value().toLowerCase(Locale.ROOT);
      assertThat(AltName.parse("DNS:" + name.value()).value()).isEqualTo(lower);
      assertThat(lower).endsWith(".pay.test").doesNotContain("*");
    }
  }

  @Test
  void whateverMatchesAPathIsBelowItForAnotherParserToo() throws FormatException {
    NamePattern pattern = NamePattern.parse("spiffe://t/pay/**");
    List<AltName> matched = matched(pattern, AltName.Kind.URI, "spiffe://t/pay", "");

    assertThat(matched).hasSizeGreaterThan(100);
    for (AltName name : matched) {
      URI uri = URI.create(name.value()).normalize();
      assertThat("spiffe://t" + uri.getPath()).isEqualTo(name.value());
      assertThat(uri.getPath()).startsWith("/pay/").doesNotContain("*");
    }
  }

  @Test
  void aPatternIncludesAnotherOnlyIfItMatchesAllOfItsNames() throws FormatException {
    List<NamePattern> patterns = new ArrayList<>();
    List<AltName> names = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      String domain = some(List.of("a.", "b.", "ab."), 2) + "test";
      String uri = "spiffe://t" + some(List.of("/a", "/b", "/ab"), 2);
      int free = random.nextInt(4);
      String address = "10.0.0." + (random.nextInt(16) >> free << free);
      for (String name : List.of(domain, "a@" + domain, uri, address, "::a00:1")) {
        names.add(AltName.parse(name));
      }
      patterns.addAll(
          NamePattern.parseAll(
              List.of(
                  domain,
                  "**." + domain,
                  "**@" + domain,
                  uri,
                  uri + "/**",
                  address + "/" + (32 - free),
                  "::/" + (8 + free))));
    }
    for (NamePattern wide : patterns) {
      assertThat(NamePattern.parse(wide.toString())).isEqualTo(wide);
      for (NamePattern narrow : patterns.stream().filter(wide::includes).toList()) {
        assertThat(names.stream().filter(narrow::matches)).allMatch(wide::matches);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "**.pay.test, **.eu.pay.test, true",
    "**.eu.pay.test, **.pay.test, false",
    "pay.test, **.pay.test, false",
    "**.test, **@pay.test, false",
    "spiffe://t/**, spiffe://t/a/**, true",
    "10.1.0.0/16, 10.1.255.0/24, true",
    "10.1.0.0/16, 10.2.0.0, false",
    "10.0.0.0/16, 10.0.0.0/8, false",
    "0.0.0.0/0, ::1, false"
  })
  void includesNarrowerPatterns(String wide, String narrow, boolean is) throws FormatException {
    assertThat(NamePattern.parse(wide).includes(NamePattern.parse(narrow))).isEqualTo(is);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                   | true
          CN=B.pay.test        | true
          CN=bank.test         | false
          CN=*.pay.test        | false
          CN=b.pay.test.       | false
          CN=DNS:b.pay.test    | false
          CN=\u212a.pay.test   | false
          CN=b.pay.test,O=Bank | false
          CN=b.pay.test,CN=ann | false
          """)
  void theSubjectCannotReachOutsideAPattern(String subject, boolean is) throws FormatException {
    GrantRule rule = new GrantRule(Names.NONE, List.of(NamePattern.parse("**.pay.test")));

    assertThat(rule.excess(Names.parse(subject, List.of("a.pay.test"))).isEmpty()).isEqualTo(is);
  }

  private List<AltName> matched(NamePattern pattern, AltName.Kind kind, String head, String tail) {
    return Stream.generate(() -> head + some(PIECES, 4) + tail + some(PIECES, 1))
        .limit(TRIALS)
        .map(text -> raw(kind, text))
        .filter(pattern::matches)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private String some(List<String> pieces, int most) {
    return random
        .ints(random.nextInt(most + 1), 0, pieces.size())
        .mapToObj(pieces::get)
        .collect(Collectors.joining());
  }

  private static AltName raw(AltName.Kind kind, String text) {
    return AltName.of(kind, Bytes.utf8(text));
  }
}
