package org.kegver.web;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;

/**
 * The rules on the embedded database. They move the clock, so the service is not the shared one.
 */
class RulesOnH2Test implements TicketRules, CodeRules, KeyRules, RevocationRules {
  private static TestService service;

  @BeforeAll
  static void start() {
    service = TestService.start();
  }

  @AfterAll
  static void stop() {
    service.close();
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
