package org.kegver.ca.internal.records;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.io.BoundedReads;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.pkix.Request;

/**
 * An owner-only folder of requests. Each file is named by the hashes of the key and the request, so
 * a sender chooses no part of the name, and a repeated request takes no more room.
 */
public record RequestArchive(Path folder) {
  /** Stores the request durably, and returns its path within the folder. */
  public String store(Request request) throws IOException {
    String name = name(request);
    Path file = folder.resolve(name);
    byte[] pem = pem(request);
    DurableFiles.createPrivateFolder(DurableFiles.folderOf(file));
    try {
      DurableFiles.create(file, pem, DurableFiles.Access.OWNER);
    } catch (FileAlreadyExistsException sentBefore) {
      if (!Arrays.equals(BoundedReads.read(file), pem)) {
        throw new IOException("its copy of this request is damaged", sentBefore);
      }
      // Another thread may have created the file and not yet synced the folder.
      DurableFiles.syncFolder(DurableFiles.folderOf(file));
    }
    return name;
  }

  public boolean has(Request request) {
    return Files.exists(folder.resolve(name(request)));
  }

  static byte[] pem(Request request) {
    return FileKind.REQUEST.pem(request.encoded()).getBytes(StandardCharsets.US_ASCII);
  }

  private static String name(Request request) {
    String key = request.key().hash().hex();
    return key.substring(0, 2) + "/" + key + "-" + request.encoded().sha256().hex() + ".pem";
  }
}
