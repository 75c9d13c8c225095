package org.kegver.sibling.proof;

import java.math.BigInteger;
import java.util.List;

/** The secret contents of a commitment. */
public record Opening(List<BigInteger> values, BigInteger blinder) {
  public Opening {
    values = List.copyOf(values);
  }

  @Override
  public String toString() {
    return "Opening[secret]";
  }
}
