package org.kegver.cli.internal.audit;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.kegver.Report;
import org.kegver.cli.internal.shell.TextLayout;
import org.kegver.evidence.sibling.audit.Auditor;
import org.kegver.evidence.sibling.tables.Csv;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.pkix.AltName;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.sibling.setup.Testimony;

/** One certificate of an export, or a part of the export that should have been one. */
record AuditedCertificate(
    Path file, long line, Optional<Certificate> certificate, Auditor.Result result) {
  private static final String NOBODY = "no subject";

  static AuditedCertificate unreadable(Path file, long line, String problem) {
    return new AuditedCertificate(
        file,
        line,
        Optional.empty(),
        new Auditor.Result(
            "unreadable",
            Text.sentence(problem),
            Optional.empty(),
            Optional.empty(),
            false,
            Optional.empty()));
  }

  static String csvHeader(boolean withWitness) {
    return Csv.row(List.copyOf(unreadable(Path.of(""), 0, "none").fields(withWitness).keySet()));
  }

  String csv(boolean withWitness) {
    return Csv.row(
        fields(withWitness).values().stream()
            .map(value -> value.map(Object::toString).orElse(""))
            .toList());
  }

  Json json(boolean withWitness) {
    Json json = new Json();
    fields(withWitness).forEach(json::put);
    return json;
  }

  void print(PrintWriter out) {
    String what =
        certificate
            .map(
                found ->
                    "serial " + found.serialHex() + ", " + found.notBefore() + ", " + holder(found))
            .orElseGet(() -> file + ", line " + line);
    String mode = result.mode().map(found -> " (" + found.code() + ")").orElse("");
    out.println(result.status() + mode + ": " + Text.printable(what));
    TextLayout.paragraph(out, "  ", result.reason());
    if (result.isOk() && result.namesDiffer()) {
      out.println("  The CA changed its subject, without adding a name.");
    }
  }

  /** Many certificates have names and no subject. */
  private static String holder(Certificate certificate) {
    String subject = certificate.subject().text();
    try {
      return subject.isEmpty()
          ? AltName.describe(certificate.extensions().names()).stream().findFirst().orElse(NOBODY)
          : subject;
    } catch (FormatException unreadableNames) {
      return NOBODY;
    }
  }

  private Map<String, Optional<?>> fields(boolean withWitness) {
    Map<String, Optional<?>> fields = new LinkedHashMap<>();
    fields.put("status", Optional.of(result.status()));
    fields.put("serial", certificate.map(Certificate::serialHex));
    fields.put("subject", certificate.map(found -> found.subject().text()));
    fields.put("issuer", certificate.map(found -> found.issuer().text()));
    fields.put("notBefore", certificate.map(Certificate::notBefore));
    fields.put("keyHash", certificate.map(found -> found.key().hash().hex()));
    fields.put("mode", result.mode().map(Report.Mode::code));
    fields.put("namesDiffer", result.request().map(found -> result.namesDiffer()));
    fields.put("reason", Optional.of(result.reason()));
    fields.put("request", result.request());
    fields.put("file", Optional.of(file));
    fields.put("line", Optional.of(line));
    if (withWitness) {
      fields.put("witness", result.witness().map(Testimony::name));
    }
    return fields;
  }
}
