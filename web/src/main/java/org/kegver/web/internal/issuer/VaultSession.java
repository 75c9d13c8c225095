package org.kegver.web.internal.issuer;

import static org.kegver.sibling.base.FormatException.require;

import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.kegver.InputException;
import org.kegver.sibling.base.Json;
import org.kegver.sibling.base.Text;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.issuer.CaHttp.Calls;
import org.kegver.web.internal.issuer.CaHttp.DefiniteFailure;
import org.kegver.web.internal.issuer.CaHttp.Reply;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Calls Vault with a token, in its namespace and on its active node. Secrets are read each time
 * that they are needed, so another program may replace their files.
 */
final class VaultSession {
  private static final Logger LOG = LoggerFactory.getLogger(VaultSession.class);

  /** HttpClient would quote any other header value in an exception. */
  private static final Pattern SECRET = Pattern.compile("[!-~]{1,8192}");

  private static final Pattern NODE = Pattern.compile("https://[\\w.:\\[\\]-]+(?=/)");

  private final VaultSettings settings;
  private final DataFolder folder;
  private final URI api;

  /** The token of the latest AppRole login; empty before the first. */
  private volatile String loginToken = "";

  VaultSession(VaultSettings settings, DataFolder folder) {
    this.settings = settings;
    this.folder = folder;
    this.api = URI.create(settings.api());
    // A wrong path should stop the start, and not the first enrollment.
    if (settings.usesAppRole()) {
      secret(settings.roleIdFile());
      secret(settings.secretIdFile());
    } else {
      secret(settings.tokenFile());
    }
  }

  /** Vault answers 403 to a token that has ended, before it does anything else. */
  Reply send(Calls calls, String method, String path, Optional<Json> body) throws IOException {
    String kept = loginToken;
    if (!kept.isEmpty()) {
      Reply reply = toActiveNode(calls, method, path, body, kept);
      if (reply.status() != 403) {
        return reply;
      }
    }
    return toActiveNode(calls, method, path, body, newToken(calls));
  }

  private String newToken(Calls calls) throws DefiniteFailure {
    try {
      return settings.usesAppRole() ? logIn(calls) : secret(settings.tokenFile());
    } catch (InputException e) {
      LOG.atWarn().addKeyValue("reason", e.getMessage()).log("a secret for Vault cannot be read");
      throw new DefiniteFailure("the service cannot read its secret for Vault");
    } catch (IOException e) {
      throw new DefiniteFailure("the login to Vault failed: " + e.getMessage());
    }
  }

  private String logIn(Calls calls) throws IOException {
    Json ids =
        new Json()
            .put("role_id", secret(settings.roleIdFile()))
            .put("secret_id", secret(settings.secretIdFile()));
    String path = "auth/" + settings.approleMount() + "/login";
    Reply reply = toActiveNode(calls, "POST", path, Optional.of(ids), "");
    String token = reply.text("auth/client_token");
    if (!reply.isSuccess() || !SECRET.matcher(token).matches()) {
      // Any other message is left out, in case it quotes a secret.
      throw new IOException(reply.status() == 503 ? reply.describe() : "HTTP " + reply.status());
    }
    loginToken = token;
    return token;
  }

  /**
   * A standby that does not forward a call answers 307. Only the host and port are taken from that,
   * and TLS checks the active node as it did the standby.
   */
  private Reply toActiveNode(
      Calls calls, String method, String path, Optional<Json> body, String token)
      throws IOException {
    Map<String, String> headers =
        new HashMap<>(
            Map.of(
                "X-Vault-Request",
                "true",
                "X-Vault-Token",
                token,
                "X-Vault-Namespace",
                settings.namespace()));
    headers.values().removeIf(String::isEmpty);
    Reply reply = calls.send(method, URI.create(api + path), headers, body);
    if (reply.status() != 307) {
      return reply;
    }
    Optional<String> node =
        NODE.matcher(reply.location())
            .results()
            .filter(match -> match.start() == 0)
            .map(match -> match.group())
            .findFirst();
    try {
      String active = node.orElseThrow(IllegalArgumentException::new);
      return calls.send(method, URI.create(active + api.getRawPath() + path), headers, body);
    } catch (IllegalArgumentException noAddress) {
      throw new DefiniteFailure("Vault's standby redirects to something that is no HTTPS address");
    }
  }

  private String secret(String file) {
    return folder.read(
        file,
        content -> {
          String text = Text.decode(content).strip();
          require(
              SECRET.matcher(text).matches(),
              "it must hold the secret alone, as 1 to 8192 characters of ASCII with no space");
          return text;
        });
  }
}
