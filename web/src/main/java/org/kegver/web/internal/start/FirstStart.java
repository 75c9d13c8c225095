package org.kegver.web.internal.start;

import org.kegver.web.internal.RandomSecrets;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.ledger.Ledger;
import org.kegver.web.internal.params.JointParameters;
import org.kegver.web.internal.params.ParameterCopies;
import org.kegver.web.internal.params.ParameterRotation;
import org.kegver.web.internal.params.ParameterSets;
import org.kegver.web.internal.security.Accounts;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.stereotype.Component;

/**
 * Fills an empty database, before the service listens. Secrets go into files, and those are written
 * first, so that a crash leaves no account whose password nobody has.
 */
@Component
record FirstStart(
    DataFolder folder,
    ParameterRotation rotation,
    JointParameters joint,
    ParameterSets sets,
    ParameterCopies copies,
    Accounts accounts,
    Ledger ledger,
    DemoCode demo)
    implements InitializingBean {
  static final String ADMIN = "admin";
  static final String PASSWORD_FILE = "admin-password.txt";
  static final String TOKEN_FILE = "admin-token.txt";

  private static final Logger LOG = LoggerFactory.getLogger(FirstStart.class);
  private static final String ACTOR = "(first start)";

  @Override
  public void afterPropertiesSet() {
    joint.installFirst(ACTOR);
    rotation.ensureFirst(
        ACTOR, () -> LOG.info("making the CA's parameters, which takes from seconds to minutes"));
    // An instance with the wrong storage key fails here, and not at its first ticket.
    sets.all().stream().filter(ParameterSets.Stored::ours).forEach(sets::issuer);
    copies.writeMissing();
    if (!accounts.all().isEmpty()) {
      demo.withdrawIfHarmful("(start)");
      return;
    }
    String password = folder.line(PASSWORD_FILE, () -> RandomSecrets.create(""));
    String token = folder.line(TOKEN_FILE, () -> RandomSecrets.create(Accounts.TOKEN_PREFIX));
    ledger.run(
        writer -> {
          if (accounts.createFirst(writer, ACTOR, ADMIN, password, token)) {
            demo.offer(writer, ACTOR);
          }
        });
  }
}
