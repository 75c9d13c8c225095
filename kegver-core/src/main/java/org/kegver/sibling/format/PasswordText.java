package org.kegver.sibling.format;

import static org.kegver.sibling.base.FormatException.require;

import java.nio.charset.StandardCharsets;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;

/** Reads and checks passwords that users supply. No error message repeats a password. */
public final class PasswordText {
  /** OpenSSL cuts a longer password short, and could then not open the key. */
  private static final int MAX_BYTES = 1023;

  private PasswordText() {}

  /** The password on a file's first line. */
  public static char[] firstLine(byte[] file) throws FormatException {
    String line = Text.decode(file).lines().findFirst().orElse("");
    // If a key file were named by mistake, its well-known BEGIN line would become the password.
    require(!line.startsWith("-----BEGIN "), "this is a PEM file, not a password");
    // Windows' `echo secret > file` adds a space, which the user would not know to type later.
    require(
        line.isBlank() || line.equals(line.strip()),
        "the password begins or ends with a space; remove it, or give a command --password-env");
    return checked(line.strip());
  }

  /** Returns the password unchanged, or refuses one that could not reopen a key later. */
  public static char[] checked(String password) throws FormatException {
    require(!password.isEmpty(), "the password is empty");
    require(
        password.indexOf(0xfffd) < 0 && password.indexOf(0) < 0,
        "the password is not valid text; save it as UTF-8");
    require(
        password.getBytes(StandardCharsets.UTF_8).length <= MAX_BYTES,
        "the password is longer than " + MAX_BYTES + " bytes");
    return password.toCharArray();
  }
}
