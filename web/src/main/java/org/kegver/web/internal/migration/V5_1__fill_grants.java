package org.kegver.web.internal.migration;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.DistinguishedName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Encodes the subjects and names of the requesters that were stored as text alone. */
@Component
final class V5_1__fill_grants extends DataMigration {
  private static final Logger LOG = LoggerFactory.getLogger(V5_1__fill_grants.class);

  V5_1__fill_grants() {
    super("grants");
  }

  @Override
  void fill(JdbcClient db) {
    db.sql("select id, subject, names from requesters")
        .query((RowCallbackHandler) row -> add(db, row));
  }

  private static void add(JdbcClient db, ResultSet requester) throws SQLException {
    String id = requester.getString("id");
    try {
      Bytes subject = DistinguishedName.ofText(requester.getString("subject")).encoded();
      Bytes names = encode(requester.getString("names").lines().toList());
      db.sql("insert into grants (requester_id, subject_der, names_der) values (?, ?, ?)")
          .params(id, subject.hex(), names.hex())
          .update();
    } catch (FormatException e) {
      // Another CA's certificate may have any name, and shows its names again on each call.
      LOG.atWarn()
          .addKeyValue("requester", id)
          .log(
              "a requester's stored names cannot be read, so a code of its own would grant nothing");
    }
  }

  private static Bytes encode(List<String> texts) throws FormatException {
    List<AltName> names = new ArrayList<>();
    for (String name : texts) {
      // A stored URI may look like a list, which is refused when a person types it.
      if (name.startsWith("URI:")) {
        names.add(AltName.of(AltName.Kind.URI, Bytes.utf8(name.substring("URI:".length()))));
      } else if (name.matches("(DNS|IP|email):.*")) {
        names.add(AltName.parse(name));
      }
    }
    return AltName.encode(names);
  }
}
