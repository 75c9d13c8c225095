package org.kegver.web;

import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.kegver.web.internal.ledger.Ledgers;

/**
 * The rules on the embedded database. They move the clock, so the service is not the shared one.
 */
class RulesOnH2Test implements TicketRules, CodeRules, KeyRules, RevocationRules {
  private static TestService service;

  @BeforeAll
  static void start() {
    service = TestService.start();
  }

  /** The check of the rules must accept all that the service did under them. */
  @AfterAll
  static void stop() throws IOException {
    try {
      Ledgers.assertSound(service);
    } finally {
      service.close();
    }
  }

  @AfterEach
  void resetClock() {
    service.clock().reset();
  }

  @Override
  public TestService service() {
    return service;
  }
}
