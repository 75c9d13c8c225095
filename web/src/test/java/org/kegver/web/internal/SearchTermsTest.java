package org.kegver.web.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SearchTermsTest {
  @Test
  void onlyASeparatorThatIsNotEscapedSplits() {
    assertThat(SearchTerms.attributes("CN=a\\,b+OU=c\\\\,O=d"))
        .containsExactly("CN=a\\,b", "OU=c\\\\", "O=d");
  }
}
