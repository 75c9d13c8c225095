package org.kegver.client.sibling;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.io.DurableFiles;

/** The file of a workload's JWT. A folder remembers its path, and never the token. */
public final class JwtFile {
  private static final String REMEMBERED = "jwt-file.txt";

  private JwtFile() {}

  /** Checks the token's form, so that a key or other file named by mistake is never sent. */
  public static Credential.Bearer parse(String text) {
    String token = text.strip();
    if (!token.matches("ey[\\w-]+\\.[\\w-]+\\.[\\w-]+")) {
      throw new InputException("this is not a JWT, which is three parts with dots between them");
    }
    return new Credential.Bearer(token);
  }

  /** As the other, for a token whose file a later run can read again. */
  public static Credential.Bearer parse(byte[] content, Path file) {
    String token = parse(Text.decode(content)).secret();
    // Links stay unresolved, because Kubernetes replaces a token by switching a link.
    return new Credential.Bearer(
        token, Optional.of(file.toAbsolutePath()).filter(Files::isRegularFile));
  }

  /** The token that is now in the file that a version was enrolled with, if there was one. */
  static Optional<Credential.Bearer> readAgain(Path version) {
    if (!Files.exists(version.resolve(REMEMBERED))) {
      return Optional.empty();
    }
    try {
      Path file = Path.of(BoundedReads.read(version.resolve(REMEMBERED), Text::decode));
      return Optional.of(BoundedReads.read(file, content -> parse(content, file)));
    } catch (InputException | InvalidPathException e) {
      throw new InputException(
          e.getMessage() + "; this folder renews with a JWT, so give its file by --jwt-file");
    }
  }

  static void rememberInPending(FolderVersions versions, Credential credential) throws IOException {
    Path note = versions.pending().resolve(REMEMBERED);
    Files.deleteIfExists(note);
    if (credential instanceof Credential.Bearer bearer && bearer.jwtFile().isPresent()) {
      DurableFiles.replace(note, encode(bearer), DurableFiles.Access.DEFAULT);
    }
  }

  static void rememberInCurrent(FolderVersions versions, Credential.Bearer jwt) throws IOException {
    if (jwt.jwtFile().isPresent()) {
      versions.replaceCurrent(REMEMBERED, encode(jwt));
    }
  }

  private static byte[] encode(Credential.Bearer jwt) {
    return jwt.jwtFile().orElseThrow().toString().getBytes(UTF_8);
  }
}
