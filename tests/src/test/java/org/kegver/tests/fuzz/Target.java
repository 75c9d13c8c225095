package org.kegver.tests.fuzz;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Parsers that are fuzzed together. An input's first byte picks one. */
enum Target {
  USER_TEXT,
  REQUESTS,
  TYPES,
  SETTINGS,
  EVIDENCE,
  SHARED_KEYS,
  INSPECT,
  MESSAGES,
  SERVICE,
  GENERATIONS,
  LONG_INPUTS;

  /** The folder is for the parsers that read only files. */
  List<Parser> parsers(Path folder) throws Exception {
    return switch (this) {
      case USER_TEXT ->
          join(
              CoreParsers.texts(),
              CommandParsers.texts(folder),
              List.of(ServiceParsers.arguments()));
      case REQUESTS -> CoreParsers.requests();
      case TYPES -> CoreParsers.types();
      case SETTINGS -> join(CaParsers.files(folder), SharedParsers.texts(folder));
      case EVIDENCE -> CaParsers.evidence();
      case SHARED_KEYS -> SharedParsers.keys();
      case INSPECT -> CommandParsers.inspect(folder);
      case MESSAGES -> join(SharedParsers.messages(), Peers.frames());
      case SERVICE -> ServiceParsers.all();
      case GENERATIONS -> Peers.generations();
      case LONG_INPUTS ->
          join(USER_TEXT.parsers(folder), SETTINGS.parsers(folder)).stream()
              .map(LongInputs::of)
              .toList();
    };
  }

  @SafeVarargs
  private static List<Parser> join(List<Parser>... lists) {
    return Stream.of(lists).flatMap(List::stream).toList();
  }
}
