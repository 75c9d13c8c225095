package org.kegver.client.sibling;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.kegver.InputException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.FileErrors;

/** The shell command that a certificate folder remembers, to make a server read its new files. */
public record RememberedReload(Path folder) {
  public boolean exists() {
    return Files.exists(file(), NOFOLLOW_LINKS);
  }

  /** Fails unless only root and this user could have written the command. */
  public String read() {
    try {
      String text = BoundedReads.read(TrustedPaths.ofThisUser().require(file()), Text::decode);
      if (text.isBlank()) {
        throw new InputException(file() + " is empty");
      }
      return text.replaceAll("\r\n?", "\n").stripTrailing();
    } catch (IOException e) {
      throw FileErrors.cannotRead(file(), e);
    }
  }

  /** Fails where {@link #read} would. The file is its owner's, as a command may hold a secret. */
  public void write(String command) {
    try {
      new FolderLinks(folder).requireEnrolled();
      try {
        TrustedPaths.ofThisUser().require(folder);
      } catch (InputException e) {
        throw new InputException(
            "nothing is renewed and no reload command is remembered, as " + e.getMessage());
      }
      DurableFiles.replace(file(), (command + "\n").getBytes(UTF_8), DurableFiles.Access.OWNER);
    } catch (IOException e) {
      throw FileErrors.cannotWrite(file(), e);
    }
  }

  /** Also drops a reload that is owed, since nothing would run it any more. */
  public void forget() {
    try {
      Files.deleteIfExists(file());
      Files.deleteIfExists(
          folder.resolve(FolderVersions.CURRENT).resolve(FolderVersions.RELOAD_OWED));
    } catch (IOException e) {
      throw FileErrors.cannotWrite(file(), e);
    }
  }

  private Path file() {
    return folder.resolve("reload-command.txt");
  }
}
