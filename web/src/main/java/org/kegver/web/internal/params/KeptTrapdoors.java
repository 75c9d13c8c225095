package org.kegver.web.internal.params;

import org.kegver.Parameters;
import org.kegver.web.internal.data.DataFolder;
import org.springframework.stereotype.Component;

/** Trapdoors in the data folder, which make verification faster. They never enter the database. */
@Component
final class KeptTrapdoors {
  private final DataFolder folder;
  private final boolean keep;

  KeptTrapdoors(DataFolder folder, SetupSettings settings) {
    this.folder = folder;
    this.keep = settings.keepTrapdoor();
  }

  /** Stores a new set's trapdoor if the settings say so. */
  void offer(Parameters.Created created) {
    if (keep) {
      folder.ensure(fileOf(created.parameters()), created::trapdoorPem);
    }
  }

  /** The parameters, with their trapdoor if its file is there. */
  Parameters attach(Parameters parameters) {
    String file = fileOf(parameters);
    return folder.has(file) ? folder.read(file, parameters::withTrapdoor) : parameters;
  }

  private static String fileOf(Parameters parameters) {
    return "trapdoor-" + parameters.fingerprint() + ".pem";
  }
}
