package org.kegver.cli.internal.shared;

import org.kegver.cli.internal.shell.Shell;
import org.kegver.cli.internal.shell.TextLayout;
import org.kegver.protocols.internal.sharedkey.ceremony.Ceremony;
import org.kegver.protocols.internal.sharedkey.ceremony.HandOverLog;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.share.PublicKeyCodec;
import org.kegver.protocols.internal.sharedkey.share.SharedPublicKey;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;

/** What {@code shared keygen} prints at the end, as text or as JSON. */
record KeygenReport(Shell shell, SharedKeyFolder folder, Cluster cluster, boolean json) {
  void shared(Ceremony.Outcome<SharedPublicKey> outcome) {
    SharedPublicKey key = outcome.result();
    Bytes publicKey = PublicKeyCodec.publicKeyInfo(key);
    if (json) {
      shell.out().println(figures(publicKey, outcome).put("threshold", key.threshold()));
      return;
    }
    say(
        "",
        "Made an RSA-%s key that any %s servers can use, after %s. Every server has stored its share."
            .formatted(
                cluster.bits(), key.quorum(), Text.count(outcome.candidates(), "candidate")));
    say("Share:      ", folder.shareFile() + " (secret; back it up)");
    say("Public key: ", folder.publicFile().toString());
    say("SHA-256:    ", publicKey.sha256().hex());
    String dir = " --dir " + Text.shellWord(folder.toString());
    if (cluster.clients().isEmpty()) {
      say("Next:       ", "kegver shared init" + dir + " --client CLIENT.crt");
    }
    say(cluster.clients().isEmpty() ? "Then:       " : "Next:       ", "kegver shared serve" + dir);
  }

  void taken(Ceremony.Outcome<Bytes> outcome, String user) {
    if (json) {
      shell.out().println(figures(outcome.result(), outcome).put("handedOverTo", user));
      return;
    }
    say(
        "",
        "Made an RSA-%s key with the CA, after %s. Only this machine has it."
            .formatted(cluster.bits(), Text.count(outcome.candidates(), "candidate")));
    say("Key:        ", folder.keyFile() + " (secret; back it up)");
    say("Public key: ", folder.publicFile().toString());
    say("SHA-256:    ", outcome.result().sha256().hex());
  }

  void given(Ceremony.Outcome<Bytes> outcome, String user, HandOverLog log) {
    long runs = log.runs();
    if (json) {
      shell
          .out()
          .println(
              figures(outcome.result(), outcome)
                  .put("handedOverTo", user)
                  .put("runsStarted", runs));
      return;
    }
    say(
        "",
        "Made a jointly random RSA-%s key with %s, after %s, and handed it over. This machine has nothing secret of it."
            .formatted(cluster.bits(), user, Text.count(outcome.candidates(), "candidate")));
    say("SHA-256:    ", outcome.result().sha256().hex());
    say("Record:     ", log.file().toString());
    say("Runs:       ", runs + " started with " + user + "; each was a chance to discard a key");
  }

  private Json figures(Bytes publicKey, Ceremony.Outcome<?> outcome) {
    return new Json()
        .put("bits", cluster.bits())
        .put("servers", cluster.names())
        .put("keyHash", publicKey.sha256().hex())
        .put("candidates", outcome.candidates())
        .put("rounds", outcome.rounds())
        .put("bytesSent", outcome.bytesSent());
  }

  private void say(String label, String text) {
    TextLayout.paragraph(shell.out(), label, text);
  }
}
