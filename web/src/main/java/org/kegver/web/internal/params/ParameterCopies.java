package org.kegver.web.internal.params;

import java.util.stream.Collectors;
import org.kegver.InputException;
import org.kegver.sibling.setup.SetupStatement;
import org.kegver.web.internal.data.DataFolder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Keeps a file of each of the service's own sets, with its statements, in a folder that {@code
 * --params} can name. The service never reads these files.
 */
@Component
public final class ParameterCopies {
  private static final String FOLDER = "parameters";
  private static final Logger LOG = LoggerFactory.getLogger(ParameterCopies.class);

  private final ParameterSets sets;
  private final DataFolder data;
  private boolean failing;

  ParameterCopies(ParameterSets sets, DataFolder data) {
    this.sets = sets;
    this.data = data;
  }

  /** A folder that cannot be written fails no start or rotation, as the ledger has every set. */
  public synchronized void writeMissing() {
    try {
      sets.all().stream().filter(ParameterSets.Stored::ours).forEach(this::write);
      failing = false;
    } catch (InputException e) {
      if (!failing) {
        LOG.warn("cannot keep a copy of the parameters: {}", e.getMessage());
      }
      failing = true;
    }
  }

  private void write(ParameterSets.Stored set) {
    DataFolder folder = DataFolder.open(data.file(FOLDER));
    String name = set.parameters().fingerprint();
    if (set.hasStatements()) {
      folder.ensure(
          name + "-statements.pem",
          () -> set.statements().stream().map(SetupStatement::pem).collect(Collectors.joining()));
    }
    folder.ensure(name + ".pem", set.parameters()::pem);
  }
}
