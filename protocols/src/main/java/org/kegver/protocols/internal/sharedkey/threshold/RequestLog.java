package org.kegver.protocols.internal.sharedkey.threshold;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.sharedkey.share.PublicKeyCodec;
import org.kegver.protocols.internal.transport.remotekey.PaddingHash;
import org.kegver.protocols.internal.transport.remotekey.SignatureInput;
import org.kegver.protocols.internal.transport.remotekey.SignatureScheme;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.io.AppendOnlyLog;
import org.kegver.sibling.proof.FramedHash;

/**
 * A server's log of requests, in JSON lines. docs/reference/shared-keys.md describes the fields.
 */
record RequestLog(Path file, Clock clock) {
  private static final int VERSION = 1;

  void started(KeyShare share, boolean decrypts) throws IOException {
    append(
        line(null, "start")
            .put("server", share.name())
            .put("keyHash", PublicKeyCodec.publicKeyInfo(share.key()).sha256().hex())
            .put("decrypts", decrypts));
  }

  /** Returns once the line is on the disk. */
  void asked(String client, ShareRequest question, Optional<String> refusal) throws IOException {
    Json line = line(client, question.signature().isPresent() ? "sign" : "decrypt");
    if (question.signature().isPresent()) {
      SignatureInput input = question.signature().orElseThrow();
      SignatureScheme scheme = input.scheme();
      line.put("scheme", scheme.isPss() ? "pss" : "pkcs1")
          .put("hash", scheme.hash().code())
          .put("digest", input.digest().hex());
      scheme
          .maskHash()
          .ifPresent(mask -> line.put("maskHash", mask.code()).put("salt", input.salt().hex()));
    } else {
      line.put("scheme", "raw")
          .put("hash", PaddingHash.SHA256.code())
          .put("digest", FramedHash.item(question.x()).sha256().hex());
    }
    if (!question.toProve().isEmpty()) {
      line.put("proof", true);
    }
    refusal.ifPresent(reason -> line.put("refused", reason));
    append(line);
  }

  void unread(String client, String refusal) throws IOException {
    append(line(client, "unknown").put("refused", refusal));
  }

  private Json line(@Nullable String client, String operation) {
    return new Json()
        .put("version", VERSION)
        .put("time", clock.instant())
        .put("client", client)
        .put("operation", operation);
  }

  private void append(Json line) throws IOException {
    AppendOnlyLog.append(file, line.toString());
  }
}
