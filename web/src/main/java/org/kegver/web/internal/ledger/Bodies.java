package org.kegver.web.internal.ledger;

import java.util.Base64;
import org.kegver.sibling.base.Bytes;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads what rows say. DER is in them as base64. */
@Component
public final class Bodies {
  private final Ledger ledger;

  Bodies(Ledger ledger) {
    this.ledger = ledger;
  }

  /** The body of a row that an index points at. */
  public JsonNode of(long seq) {
    return JsonMapper.shared()
        .readTree(
            ledger
                .row(seq)
                .orElseThrow(
                    () -> new IllegalStateException("row " + seq + " of the ledger is missing"))
                .entry()
                .body());
  }

  public static String base64(Bytes der) {
    return Base64.getEncoder().encodeToString(der.toArray());
  }

  public static Bytes der(JsonNode base64) {
    return Bytes.of(Base64.getDecoder().decode(base64.asString()));
  }
}
