package org.kegver.web.internal.pages;

import java.time.Clock;
import java.util.List;
import org.kegver.web.internal.upkeep.Expiries;
import org.springframework.stereotype.Component;

/** The overview's warnings about certificates that a person must see to before they end. */
@Component
record ExpiryAttention(Expiries expiries, Clock clock) {
  List<Attention> items() {
    return expiries.near().stream().map(this::item).toList();
  }

  private Attention item(Expiries.Expiry expiry) {
    boolean past = clock.instant().isAfter(expiry.end());
    return new Attention(
        past ? "bad" : "note",
        expiry.name() + (past ? " expired at " : " expires at ") + PageText.time(expiry.end()),
        expiry.remedy(),
        "");
  }
}
