package org.kegver.protocols.internal.sharedkey.setup;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.function.Consumer;
import org.kegver.InputException;
import org.kegver.Parameters;
import org.kegver.protocols.internal.sharedkey.ceremony.EventLog;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.transport.tls.PartyCertificate;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Json;

/**
 * A party's record of its joint setups. Each run lets a cheater discard a modulus that it dislikes,
 * so a run counts even if it never finishes.
 */
public record SetupLog(SharedKeyFolder folder, Clock clock) {
  private static final String STARTED = "started";
  private static final String MADE_OWN = "made-own-parameters";
  private static final String PARAMETERS = "parameters";

  public Path file() {
    return folder.path().resolve("setups.jsonl");
  }

  /**
   * This party's own parameters, which are made at the first call. Whoever has their trapdoor can
   * cheat this party unseen, and nothing in the file shows who made it. So a file is used only if
   * this record says that it was made here.
   */
  public Parameters ownParameters(String name, SecureRandom random, Consumer<String> progress) {
    boolean isNew = Files.notExists(folder.ownParametersFile(), LinkOption.NOFOLLOW_LINKS);
    Parameters own = folder.ownParameters(name, random, progress);
    if (isNew) {
      madeOwn(own);
    } else if (Files.notExists(file())) {
      throw new InputException(
          file()
              + " is missing; if a joint setup ever ran in this folder, restore it, or your statement would count too few runs; if none did, delete "
              + folder.ownParametersFile()
              + ", since whoever made that could cheat you unseen");
    } else if (events().count(MADE_OWN, fields -> own.fingerprint().equals(fields.get(PARAMETERS)))
        == 0) {
      throw new InputException(
          folder.ownParametersFile()
              + ": `kegver shared setup` did not make it in this folder, and whoever made it could cheat you unseen; delete it, and a new one is made");
    }
    return own;
  }

  void madeOwn(Parameters own) {
    events().append(event(MADE_OWN).put(PARAMETERS, own.fingerprint()));
  }

  /** Returns once the run is on the disk. */
  void started(Bytes run, PartyCertificate peer) {
    events().append(event(STARTED, run, peer));
  }

  void signed(Bytes run, PartyCertificate peer, Parameters parameters) {
    events().append(event("signed", run, peer).put(PARAMETERS, parameters.fingerprint()));
  }

  /** How many runs began with a peer of this name or of this certificate, under any terms. */
  long runs(PartyCertificate peer) {
    String certificate = peer.fingerprint().hex();
    return events()
        .count(
            STARTED,
            fields ->
                peer.name().equalsIgnoreCase(fields.get("peer"))
                    || certificate.equals(fields.get("certificate")));
  }

  private EventLog events() {
    return new EventLog(file());
  }

  private Json event(String name, Bytes run, PartyCertificate peer) {
    return event(name)
        .put("peer", peer.name())
        .put("certificate", peer.fingerprint().hex())
        .put("run", run.hex());
  }

  private Json event(String name) {
    String time = clock.instant().truncatedTo(ChronoUnit.SECONDS).toString();
    return new Json().put("event", name).put("time", time);
  }
}
