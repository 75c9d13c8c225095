package org.kegver.internal.format;

import java.util.Base64;
import org.kegver.internal.Bytes;

/** Writes PEM in the strict form of RFC 7468. {@link UserFile} reads it. */
public final class Pem {
  private Pem() {}

  public static String write(FileKind kind, Bytes der) {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der.toArray());
    return "-----BEGIN "
        + kind.label()
        + "-----\n"
        + body
        + "\n-----END "
        + kind.label()
        + "-----\n";
  }
}
