package org.kegver.internal.format;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Decodes a text file however an editor or a shell saved it. */
public final class TextDecoder {
  private static final char BYTE_ORDER_MARK = 0xfeff;

  private TextDecoder() {}

  /** The text without its byte order mark: UTF-16 or UTF-32 if it begins like them, else UTF-8. */
  public static String decode(byte[] file) {
    String text = new String(file, charset(file));
    return !text.isEmpty() && text.charAt(0) == BYTE_ORDER_MARK ? text.substring(1) : text;
  }

  /** As {@link #decode}, for a file too long to hold. */
  public static BufferedReader reader(InputStream source) throws IOException {
    InputStream in = new BufferedInputStream(source);
    in.mark(4);
    byte[] head = in.readNBytes(4);
    in.reset();
    BufferedReader reader = new BufferedReader(new InputStreamReader(in, charset(head)));
    reader.mark(1);
    if (reader.read() != BYTE_ORDER_MARK) {
      reader.reset();
    }
    return reader;
  }

  private static Charset charset(byte[] file) {
    if (file.length < 2) {
      return StandardCharsets.UTF_8;
    }
    byte[] head = Arrays.copyOf(file, 4);
    boolean long32 = file.length >= 4 && file.length % 4 == 0;
    if (long32 && head[0] == 0 && head[1] == 0) {
      return Charset.forName("UTF-32BE");
    }
    if (head[1] == 0 || (head[0] == (byte) 0xff && head[1] == (byte) 0xfe)) {
      return long32 && head[2] == 0 && head[3] == 0
          ? Charset.forName("UTF-32LE")
          : StandardCharsets.UTF_16LE;
    }
    return head[0] == 0 || (head[0] == (byte) 0xfe && head[1] == (byte) 0xff)
        ? StandardCharsets.UTF_16BE
        : StandardCharsets.UTF_8;
  }
}
