package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Everything that a program can name outside the packages called internal or sibling. */
@Tag("architecture")
class PromisedClassesTest {
  /** Only EJBCA names these, and their members are EJBCA's. */
  private static final List<String> ENTRY_POINTS =
      List.of("org.kegver.ca.ejbca.ReceiptExtension", "org.kegver.ca.ejbca.RequestProcessor");

  private static final List<JavaClass> OUTSIDE =
      ArchitectureTest.PRODUCT.stream()
          .filter(type -> !type.getPackageName().matches(".*\\.(internal|sibling)(\\..*)?"))
          .filter(type -> !ENTRY_POINTS.contains(type.getName()))
          .toList();

  @Test
  void theSignaturesAreThoseOfTheList() throws IllegalAccessException {
    Promises.read("classes.txt").assertAre(signatures());
  }

  @Test
  void noneShowsATypeThatIsNotPromisedOrJavasOwn() throws IllegalAccessException {
    Set<String> words = new TreeSet<>();
    signatures()
        .forEach(
            (name, members) ->
                members.stream()
                    .map(member -> member.replaceFirst(" = .*", "").replace("...", ""))
                    .flatMap(member -> Stream.of(member.split("[^\\w.$]+")))
                    .forEach(words::add));
    words.removeAll(signatures().keySet());

    assertThat(words).noneMatch(word -> word.matches("\\w+\\.\\w.*"));
  }

  private static Map<String, Set<String>> signatures() throws IllegalAccessException {
    Map<String, Set<String>> all = new TreeMap<>();
    for (JavaClass imported : OUTSIDE) {
      Class<?> type = imported.reflect();
      if (isReachable(type)) {
        all.put(type.getName(), signatures(type));
      }
    }
    return all;
  }

  private static Set<String> signatures(Class<?> type) throws IllegalAccessException {
    Set<String> lines = new TreeSet<>();
    lines.add(type.toGenericString());
    Stream.concat(
            Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
        .filter(parent -> parent != Object.class && !type.isEnum())
        .forEach(parent -> lines.add("is a " + parent.getTypeName()));
    for (Field field : type.getDeclaredFields()) {
      if (isVisible(field.getModifiers())) {
        // The compiler copies a constant into the user's program.
        boolean constant = field.getType() == String.class || field.getType().isPrimitive();
        lines.add(field.toGenericString() + (constant ? " = " + field.get(null) : ""));
      }
    }
    Stream.of(type.getDeclaredConstructors())
        .filter(constructor -> isVisible(constructor.getModifiers()))
        .map(Constructor::toGenericString)
        .forEach(lines::add);
    Stream.of(type.getDeclaredMethods())
        .filter(method -> isVisible(method.getModifiers()) && !method.isSynthetic())
        .map(Method::toGenericString)
        .forEach(lines::add);
    return new TreeSet<>(lines.stream().map(line -> shorten(line, type)).toList());
  }

  /** Leaves out the JDK's packages, and what no caller can depend on. */
  private static String shorten(String line, Class<?> type) {
    return line.replace(type.getName() + ".", "")
        .replaceAll("\\b(public|synchronized) |\\bjavax?(\\.[a-z]+)+\\.", "");
  }

  private static boolean isReachable(Class<?> type) {
    return isVisible(type.getModifiers())
        && (type.getEnclosingClass() == null || isReachable(type.getEnclosingClass()));
  }

  private static boolean isVisible(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }
}
