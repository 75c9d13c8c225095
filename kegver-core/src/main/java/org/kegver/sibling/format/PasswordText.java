package org.kegver.sibling.format;

import static org.kegver.sibling.base.FormatException.require;

import java.nio.charset.StandardCharsets;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;

/** Passwords as users give them. No error repeats one. */
public final class PasswordText {
  /** OpenSSL cuts a longer password short, and could then not open the key. */
  private static final int MAX_BYTES = 1023;

  private PasswordText() {}

  /** The password on a file's first line. */
  public static char[] firstLine(byte[] file) throws FormatException {
    String line = Text.decode(file).lines().findFirst().orElse("");
    // A key named here by mistake would give a password that everyone knows.
    require(!line.startsWith("-----BEGIN "), "this is a PEM file, not a password");
    // Windows' `echo secret > file` adds a space, which the user would not know to type later.
    require(
        line.isBlank() || line.equals(line.strip()),
        "the password begins or ends with a space; remove it, or give a command --password-env");
    return checked(line.strip());
  }

  /** The password as it is, unless no key could be opened with it again. */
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
