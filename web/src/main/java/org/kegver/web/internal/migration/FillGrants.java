package org.kegver.web.internal.migration;

import java.util.ArrayList;
import java.util.List;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.DistinguishedName;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Encodes the names of the codes that were stored as text alone. A requester without a code gets
 * its names from its certificate on each call.
 */
@Component
final class FillGrants extends DataMigration {
  private record Code(String id, String subject, List<String> names) {}

  FillGrants() {
    super("5.1", "fill grants", "grants");
  }

  @Override
  void fill(JdbcClient db) throws FormatException {
    for (Code code :
        db.sql("select id, subject, names from requesters where code_hash is not null")
            .query(
                (row, number) ->
                    new Code(row.getString(1), row.getString(2), row.getString(3).lines().toList()))
            .list()) {
      List<AltName> names = new ArrayList<>();
      for (String name : code.names()) {
        // Bypass the parser, which refuses a typed URI that looks like a list, as a stored one may.
        names.add(
            name.startsWith("URI:")
                ? AltName.of(AltName.Kind.URI, Bytes.utf8(name.substring("URI:".length())))
                : AltName.parse(name));
      }
      db.sql("insert into grants (requester_id, subject_der, names_der) values (?, ?, ?)")
          .params(
              code.id(),
              DistinguishedName.parse(code.subject()).encoded().hex(),
              AltName.encode(names).hex())
          .update();
    }
  }
}
