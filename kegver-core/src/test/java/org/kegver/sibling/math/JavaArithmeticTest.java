package org.kegver.sibling.math;

class JavaArithmeticTest extends BackEndProperties {
  @Override
  protected Arithmetic backEnd() {
    return Arithmetic.java();
  }
}
