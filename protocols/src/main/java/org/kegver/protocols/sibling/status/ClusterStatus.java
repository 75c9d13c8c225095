package org.kegver.protocols.sibling.status;

import java.util.List;
import java.util.Optional;

/**
 * Which servers of a shared key answer one client. An answer is the server's word, and does not
 * show that it would sign correctly.
 *
 * @param epoch the name of the epoch that the client has the files of
 * @param unusedFiles why the files that are now in the client's folder are not in use, as a clause
 */
public record ClusterStatus(
    String epoch, int threshold, List<Server> servers, Optional<String> unusedFiles) {
  /** What to do about a server that holds another epoch, as a clause. */
  public static final String OTHER_EPOCH_REMEDY =
      "if the key has been reshared, get the new files from its operators and give them to this client with `kegver shared update`; if the client has them, restart each server that is behind, and reshare the key to any that was rebuilt from an earlier epoch's backup";

  /** A server in doubt holds two epochs, and answers the clients of both. */
  public enum State {
    ANSWERS,
    OTHER_EPOCH,
    NO_ANSWER
  }

  /**
   * One server.
   *
   * @param detail a clause that follows its name and address, and is safe to print
   */
  public record Server(String name, String address, State state, String detail) {
    @Override
    public String toString() {
      return name + " at " + address + " " + detail;
    }
  }

  public ClusterStatus {
    servers = List.copyOf(servers);
  }

  /** The servers that do not answer with the client's epoch. */
  public List<Server> missing() {
    return servers.stream().filter(server -> server.state() != State.ANSWERS).toList();
  }

  public int answering() {
    return servers.size() - missing().size();
  }

  public boolean hasEnough() {
    return answering() >= threshold;
  }

  public boolean seesOtherEpoch() {
    return servers.stream().anyMatch(server -> server.state() == State.OTHER_EPOCH);
  }

  /** A clause that names no server. */
  public String summary() {
    return "%s of %s share servers %s, and the key needs %s"
        .formatted(answering(), servers.size(), answering() == 1 ? "answers" : "answer", threshold);
  }
}
