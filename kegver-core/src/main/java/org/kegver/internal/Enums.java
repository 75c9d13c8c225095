package org.kegver.internal;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** Constants as users, records and the database spell them. */
public final class Enums {
  private Enums() {}

  /** As in {@code if-present} for {@code IF_PRESENT}. */
  public static String code(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The constant with this {@link #code}. */
  public static <E extends Enum<E>> Optional<E> find(E[] constants, String code) {
    return Arrays.stream(constants).filter(constant -> code(constant).equals(code)).findFirst();
  }
}
