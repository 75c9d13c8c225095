package org.kegver.protocols.internal.sharedkey.reshare;

import java.util.Objects;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;

/** Allows short keys for one class of tests, since others check that they are refused. */
final class TestSizes implements BeforeAllCallback, AfterAllCallback {
  private String before;

  @Override
  public void beforeAll(ExtensionContext context) {
    before = System.setProperty(Cluster.TEST_SIZES, "true");
  }

  @Override
  public void afterAll(ExtensionContext context) {
    System.setProperty(Cluster.TEST_SIZES, Objects.requireNonNullElse(before, "false"));
  }
}
