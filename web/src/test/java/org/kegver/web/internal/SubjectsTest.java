package org.kegver.web.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SubjectsTest {
  @Test
  void onlyASeparatorThatIsNotEscapedSplits() {
    assertThat(Subjects.attributes("CN=a\\,b+OU=c\\\\,O=d"))
        .containsExactly("CN=a\\,b", "OU=c\\\\", "O=d");
  }
}
