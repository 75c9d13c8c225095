package org.kegver.sibling.math;

import java.util.ServiceLoader;

/**
 * Picks the back end, once: a native one if a provider is on the class path and finds its library,
 * unless the system property {@code kegver.arithmetic} is {@code java}.
 */
final class BackEnds {
  static final Arithmetic CURRENT = choose();

  private BackEnds() {}

  private static Arithmetic choose() {
    if ("java".equalsIgnoreCase(System.getProperty("kegver.arithmetic"))) {
      return Arithmetic.java();
    }
    return ServiceLoader.load(Arithmetic.Provider.class, BackEnds.class.getClassLoader()).stream()
        .flatMap(provider -> provider.get().load().stream())
        .findFirst()
        .orElseGet(Arithmetic::java);
  }
}
