package org.kegver.openssl.internal;

import com.sun.jna.Native;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.kegver.sibling.math.Arithmetic;

/** Looks for the system's OpenSSL 4 or 3. */
public final class OpenSslProvider implements Arithmetic.Provider {
  private static final String UNPACK_PROPERTY = "jna.tmpdir";
  private static final Optional<Arithmetic> FOUND = find();

  @Override
  public Optional<Arithmetic> load() {
    return FOUND;
  }

  private static Optional<Arithmetic> find() {
    List<String> files = candidates();
    if (files.isEmpty() || !startJna()) {
      return Optional.empty();
    }
    for (String file : files) {
      try {
        LibCrypto.bind(file);
        return Optional.of(new OpenSslArithmetic());
      } catch (LinkageError absent) {
        // Try the next file. If none loads, the pure Java back end does all the work.
      }
    }
    return Optional.empty();
  }

  /**
   * Starts JNA, which unpacks and loads a native library. By default it may pick a folder that
   * others can write, even one below the current folder, so it is given a new, owner-only one.
   */
  private static boolean startJna() {
    try {
      if (System.getProperty(UNPACK_PROPERTY) != null) {
        return Native.POINTER_SIZE == Long.BYTES;
      }
      Path folder = Files.createTempDirectory("kegver-jna").toAbsolutePath();
      try {
        System.setProperty(UNPACK_PROPERTY, folder.toString());
        return Native.POINTER_SIZE == Long.BYTES;
      } finally {
        System.clearProperty(UNPACK_PROPERTY);
        Files.deleteIfExists(folder);
      }
    } catch (IOException | LinkageError cannotLoad) {
      return false;
    }
  }

  /**
   * The libraries to try. macOS kills a process that loads the system's libcrypto. Windows has no
   * libcrypto, and would search the current folder for one.
   */
  private static List<String> candidates() {
    return switch (System.getProperty("os.name", "")) {
      case "Linux" -> List.of("libcrypto.so.4", "libcrypto.so.3");
      case "Mac OS X" ->
          // Homebrew's folders belong to an ordinary user, whom root must not trust.
          "root".equals(System.getProperty("user.name"))
              ? List.of()
              : List.of(
                  "/opt/homebrew/opt/openssl@4/lib/libcrypto.4.dylib",
                  "/usr/local/opt/openssl@4/lib/libcrypto.4.dylib",
                  "/opt/homebrew/opt/openssl@3/lib/libcrypto.3.dylib",
                  "/usr/local/opt/openssl@3/lib/libcrypto.3.dylib");
      default -> List.of();
    };
  }
}
