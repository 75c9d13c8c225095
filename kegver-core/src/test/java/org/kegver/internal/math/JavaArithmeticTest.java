package org.kegver.internal.math;

class JavaArithmeticTest extends BackEndProperties {
  @Override
  protected Arithmetic backEnd() {
    return Arithmetic.java();
  }
}
