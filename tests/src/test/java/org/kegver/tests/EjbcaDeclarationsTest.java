package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Our declarations of EJBCA's API, held against a real EJBCA. Run this first on a new version. */
@Tag("ejbca")
class EjbcaDeclarationsTest {
  private static final Path COMPILED = Build.ROOT.resolve("ca-plugin/target/classes");

  @Test
  void ejbcaHasAllThatWeDeclareAndAsksNoMoreOfOurHooks(@TempDir Path folder) throws Exception {
    List<Path> jars = BuiltEjbca.jars(folder);
    try (URLClassLoader ours = loader(COMPILED, jars);
        URLClassLoader real = loader(Build.pluginJar(), jars)) {
      assertThat(declared()).isNotEmpty();
      for (String name : declared()) {
        Class<?> declared = ours.loadClass(name);
        Class<?> actual = real.loadClass(name);

        assertThat(actual.isInterface()).as(name).isEqualTo(declared.isInterface());
        assertThat(members(actual)).as(name).containsAll(members(declared));
      }
      for (String hook : List.of("RequestProcessor", "ReceiptExtension")) {
        assertThat(real.loadClass("org.kegver.ca.ejbca." + hook).getMethods())
            .noneMatch(method -> Modifier.isAbstract(method.getModifiers()));
      }
    }
  }

  private static List<String> declared() throws IOException {
    try (Stream<Path> files = Files.walk(COMPILED.resolve("org/cesecore"))) {
      return files
          .map(file -> COMPILED.relativize(file).toString().replace(File.separatorChar, '.'))
          .filter(name -> name.endsWith(".class") && !name.contains("package-info"))
          .map(name -> name.substring(0, name.lastIndexOf('.')))
          .toList();
    }
  }

  /** Public methods, and constructors with arguments: the others are the compiler's. */
  private static List<String> members(Class<?> type) {
    return Stream.<Executable>concat(
            Stream.of(type.getMethods()),
            Stream.of(type.getConstructors()).filter(made -> made.getParameterCount() > 0))
        .map(
            member ->
                (member instanceof Method method ? method.getReturnType() + " " : "")
                    + member.getName()
                    + Arrays.toString(member.getParameterTypes())
                    + Arrays.toString(member.getExceptionTypes()))
        .toList();
  }

  private static URLClassLoader loader(Path first, List<Path> jars) throws IOException {
    List<URL> urls = new ArrayList<>(List.of(first.toUri().toURL()));
    for (Path jar : jars) {
      urls.add(jar.toUri().toURL());
    }
    return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }
}
