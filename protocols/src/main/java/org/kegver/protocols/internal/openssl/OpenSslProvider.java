package org.kegver.protocols.internal.openssl;

import com.sun.jna.Native;
import java.util.List;
import java.util.Optional;
import org.kegver.internal.math.Arithmetic;

/** Looks for the system's OpenSSL 3. */
public final class OpenSslProvider implements Arithmetic.Provider {
  private static final Optional<Arithmetic> FOUND = find();

  @Override
  public Optional<Arithmetic> load() {
    return FOUND;
  }

  private static Optional<Arithmetic> find() {
    for (String file : candidates()) {
      try {
        if (Native.POINTER_SIZE == Long.BYTES) {
          LibCrypto.bind(file);
          return Optional.of(new OpenSslArithmetic());
        }
      } catch (LinkageError absent) {
        // Neither this file nor JNA's own library need exist; pure Java does everything.
      }
    }
    return Optional.empty();
  }

  /**
   * macOS ends a process that loads its own libcrypto. Windows has none, and would look for one in
   * the current folder.
   */
  private static List<String> candidates() {
    return switch (System.getProperty("os.name", "")) {
      case "Linux" -> List.of("libcrypto.so.3");
      case "Mac OS X" ->
          List.of(
              "/opt/homebrew/opt/openssl@3/lib/libcrypto.3.dylib",
              "/usr/local/opt/openssl@3/lib/libcrypto.3.dylib");
      default -> List.of();
    };
  }
}
