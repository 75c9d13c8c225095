package org.kegver.web.internal.enroll;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.evidence.sibling.ledger.LedgerRow;
import org.kegver.web.TestService;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.requester.Profiles;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Which row a start takes for its policy. */
@Tag("slow")
class PolicyInForceTest {
  @Test
  void aChangedTableBringsBackNoEarlierProfiles() {
    try (TestService service = TestService.start()) {
      long earlier = service.bean(PolicyInForce.class).seq();
      Profiles fewer = new Profiles(List.of(service.bean(Profiles.class).require("client")));
      long present = start(service, fewer);
      assertThat(start(service, fewer)).isEqualTo(present);

      JdbcClient db = service.bean(JdbcClient.class);
      db.sql("delete from policies where seq = ?").param(earlier).update();
      db.sql("update policies set seq = ? where seq = ?").params(earlier, present).update();

      long chosen = start(service, fewer);
      assertThat(service.bean(Ledger.class).read(chosen, LedgerRow.PolicyVersion.class).profiles())
          .contains(fewer.all());
    }
  }

  private static long start(TestService service, Profiles profiles) {
    return new PolicyInForce(
            service.bean(PolicySettings.class),
            service.bean(DataFolder.class),
            service.bean(Ledger.class),
            service.bean(JdbcClient.class),
            profiles)
        .seq();
  }
}
