package org.kegver.web.internal.ledger;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kegver.sibling.io.AppendOnlyLog;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.FileErrors;
import org.kegver.web.internal.data.StorageKey;
import tools.jackson.databind.json.JsonMapper;

/** A file of the {@link Journal}. Its lines are encrypted, since some hold a password's hash. */
record JournalFile(Path path, StorageKey key) {
  private static final String PURPOSE = "journal";

  static JournalFile beside(Path checkpointFile, StorageKey key) {
    return new JournalFile(
        checkpointFile.resolveSibling(checkpointFile.getFileName() + ".journal"), key);
  }

  /** Passes over lines that do not open, as after a crash or a full disk, and counts them. */
  long read(Consumer<JournalEntry> sink) {
    long damaged = 0;
    try (BufferedReader in = Files.newBufferedReader(path, StandardCharsets.ISO_8859_1)) {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        Optional<JournalEntry> entry = open(line);
        entry.ifPresent(sink);
        damaged += entry.isEmpty() ? 1 : 0;
      }
    } catch (NoSuchFileException notBegun) {
      return 0;
    } catch (IOException e) {
      throw FileErrors.cannotRead(path, e);
    }
    return damaged;
  }

  void append(List<JournalEntry> entries) throws IOException {
    AppendOnlyLog.append(
        path,
        entries.stream()
            .map(entry -> key.seal(JsonMapper.shared().writeValueAsString(entry), PURPOSE))
            .collect(Collectors.joining("\n")));
  }

  /** The files that earlier restores set aside, oldest first, and then this one. */
  List<JournalFile> withEarlier() {
    String prefix = path.getFileName() + RestoreCheck.SET_ASIDE;
    try (Stream<Path> files = Files.list(DurableFiles.folderOf(path))) {
      return Stream.concat(
              files.filter(file -> file.getFileName().toString().startsWith(prefix)).sorted(),
              Stream.of(path))
          .map(file -> new JournalFile(file, key))
          .toList();
    } catch (IOException e) {
      throw FileErrors.cannotRead(DurableFiles.folderOf(path), e);
    }
  }

  private Optional<JournalEntry> open(String line) {
    return key.tryOpen(line, PURPOSE)
        .map(json -> JsonMapper.shared().readValue(json, JournalEntry.class));
  }
}
