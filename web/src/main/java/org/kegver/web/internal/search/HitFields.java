package org.kegver.web.internal.search;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.kegver.evidence.sibling.tables.Csv;
import org.kegver.sibling.base.Json;
import org.kegver.web.internal.enroll.EnrollmentRow;

/** A hit as fields, the same in JSON and in CSV. */
public final class HitFields {
  private record Field(String name, Function<EnrollmentSearch.Hit, Object> value) {}

  private static final List<Field> FIELDS =
      List.of(
          field("enrollment", EnrollmentRow::seq),
          field("decidedAt", EnrollmentRow::decidedAt),
          field("route", EnrollmentRow::route),
          field("requester", EnrollmentRow::requesterId),
          field("subject", EnrollmentRow::subject),
          field("keyHash", EnrollmentRow::keyHash),
          field("verdict", EnrollmentRow::verdict),
          field("decision", EnrollmentRow::decision),
          field("flagged", EnrollmentRow::flagged),
          field("state", EnrollmentRow::state),
          field("mode", row -> row.origin().map(EnrollmentRow.Origin::mode)),
          field("renewal", EnrollmentRow::isRenewal),
          field("first", row -> row.origin().map(EnrollmentRow.Origin::seq)),
          field("parameters", row -> row.origin().map(EnrollmentRow.Origin::parameters)),
          new Field("distrusted", EnrollmentSearch.Hit::distrusted),
          field("serial", row -> row.certificate().map(EnrollmentRow.Issued::serial)),
          field("notAfter", row -> row.certificate().map(EnrollmentRow.Issued::notAfter)),
          field("revokedAt", EnrollmentRow::revokedAt),
          field("revocationOwed", EnrollmentRow::revocationOwed),
          new Field("sans", EnrollmentSearch.Hit::sans));

  private HitFields() {}

  static Json json(EnrollmentSearch.Hit hit) {
    Json json = new Json();
    FIELDS.forEach(field -> json.put(field.name(), field.value().apply(hit)));
    return json;
  }

  public static String csvHeader() {
    return Csv.row(FIELDS.stream().map(Field::name).toList());
  }

  public static String csv(EnrollmentSearch.Hit hit) {
    return Csv.row(
        FIELDS.stream().map(field -> field.value().apply(hit)).map(HitFields::cell).toList());
  }

  private static String cell(Object value) {
    if (value instanceof List<?> items) {
      return items.stream().map(Object::toString).collect(Collectors.joining(" "));
    }
    return value instanceof Optional<?> optional
        ? optional.map(Object::toString).orElse("")
        : value.toString();
  }

  private static Field field(String name, Function<EnrollmentRow, Object> value) {
    return new Field(name, hit -> value.apply(hit.row()));
  }
}
