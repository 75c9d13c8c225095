package org.kegver.cli.internal.generator;

import java.util.List;
import java.util.Optional;
import org.kegver.Report;
import org.kegver.Verdict;
import org.kegver.ca.sibling.keys.Finding;
import org.kegver.sibling.base.Json;

/**
 * What became of one key of a {@link GeneratorCheck}.
 *
 * @param key its number, from 1
 * @param status a verdict's code, or one of those that only this check has
 * @param report empty if the generator got no ticket
 * @param findings of the weak-key checks; empty if there was no public key to check
 * @param sharesPrimeWith the numbers of the other keys whose modulus has a factor of this one
 */
public record KeyResult(
    int key,
    String status,
    String reason,
    Optional<Report> report,
    Optional<List<Finding>> findings,
    List<Integer> sharesPrimeWith) {

  public boolean isBound() {
    return status.equals(Verdict.OK.code());
  }

  public Json json() {
    return new Json()
        .put("number", key)
        .put("status", status)
        .put("reason", reason)
        .put("keyType", report.flatMap(Report::keyType))
        .put("keyHash", report.flatMap(Report::keyHash))
        .put("findings", findings.map(all -> all.stream().map(Finding::json).toList()))
        .put("sharesPrimeWith", sharesPrimeWith);
  }
}
