package org.kegver.web.internal.issuer;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.kegver.InputException;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.FileErrors;
import org.kegver.sibling.pkix.PrivateKeys;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.data.KeyAndChain;
import org.kegver.web.internal.data.Pki;
import org.kegver.web.internal.pkcs11.Pkcs11Settings;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

/**
 * The folder kept-cas, from which an earlier CA signs its CRL. A key is kept as well protected as
 * the operator has it: under its password, or as the settings that find it in its token. No PIN or
 * password is kept, only the name of its file or variable.
 */
record KeptKeys(
    DataFolder folder, CaSettings settings, KeyFileSettings file, Pkcs11Settings token) {
  private static final String KEPT = "kept-cas";
  private static final SecureRandom RANDOM = new SecureRandom();

  static String keyFile(String caId) {
    return KEPT + "/" + caId + "-key.pem";
  }

  /** Keeps the present key. A copy from the time before it was protected does not stay. */
  void keep(CaKey key) {
    String id = key.id();
    DataFolder.open(folder.file(KEPT));
    folder.ensure(certificateFile(id), () -> Pki.pemOf(key.chain()));
    try {
      if (key instanceof CaKey.InFile own) {
        keepFile(id, own.identity().key());
      } else if (key instanceof TokenCaKey inToken) {
        keepToken(id, inToken.isWorking());
      } else {
        folder.ensure(clientFile(id), () -> settings.sharedKey() + "\n");
      }
    } catch (IOException e) {
      throw FileErrors.cannotWrite(folder.file(KEPT), e);
    }
  }

  CaKey open(IssuingCas.Ca ca) {
    String keyFile = keyFile(ca.id());
    if (!folder.has(keyFile) && folder.has(clientFile(ca.id()))) {
      String client = folder.line(clientFile(ca.id()), () -> "");
      return new SharedCaKey(folder, client, certificateFile(ca.id()), settings.sharedTimeout());
    }
    DataFolder.open(folder.file(KEPT));
    Pkcs11Settings keptToken = bind(ca.id(), Pkcs11Settings.PREFIX, Pkcs11Settings.class);
    if (!folder.has(keyFile) && keptToken.isGiven()) {
      return new TokenCaKey(keptToken.withPinOf(token), folder, ca.chain());
    }
    KeyFileSettings kept = bind(ca.id(), KeyFileSettings.PREFIX, KeyFileSettings.class);
    PrivateKey key =
        folder.read(
            keyFile, content -> PrivateKeys.read(content, () -> kept.password().read(folder)));
    KeyAndChain identity = new KeyAndChain(key, ca.chain());
    if (!identity.isPair()) {
      throw new InputException(folder.file(keyFile) + " is not this CA's key");
    }
    return new CaKey.InFile(identity);
  }

  private void keepFile(String id, PrivateKey key) throws IOException {
    Optional<char[]> password =
        file.password().isGiven() ? Optional.of(file.password().read(folder)) : Optional.empty();
    if (password.isPresent()) {
      keepSettings(
          id,
          KeyFileSettings.PREFIX,
          Map.of("password-file", file.passwordFile(), "password-env", file.passwordEnv()));
    }
    if (!folder.has(keyFile(id))
        || !folder.read(keyFile(id), kept -> PrivateKeys.holds(kept, key, password))) {
      replace(keyFile(id), PrivateKeys.pem(key, password.orElse(null), RANDOM));
    }
  }

  /** Settings that the token has not confirmed replace nothing, as they may have a mistake. */
  private void keepToken(String id, boolean isConfirmed) throws IOException {
    if (isConfirmed || !folder.has(settingsFile(id))) {
      keepSettings(
          id,
          Pkcs11Settings.PREFIX,
          Map.of(
              "library", token.library(),
              "token", token.token(),
              "key", token.key(),
              "pin-file", token.pinFile(),
              "pin-env", token.pinEnv()));
    }
    if (isConfirmed) {
      Files.deleteIfExists(folder.file(keyFile(id)));
    }
  }

  private void keepSettings(String id, String prefix, Map<String, String> values)
      throws IOException {
    Properties wanted = new Properties();
    values.forEach((name, value) -> wanted.setProperty(prefix + "." + name, value));
    if (!wanted.equals(readSettings(id))) {
      StringWriter text = new StringWriter();
      wanted.store(text, "The settings that open this CA's key");
      replace(settingsFile(id), text.toString());
    }
  }

  private <T> T bind(String id, String prefix, Class<T> type) {
    try {
      return new Binder(new MapConfigurationPropertySource(readSettings(id)))
          .bindOrCreate(prefix, type);
    } catch (BindException e) {
      throw new InputException(folder.file(settingsFile(id)) + " has incomplete settings");
    }
  }

  private Properties readSettings(String id) {
    Properties kept = new Properties();
    if (folder.has(settingsFile(id))) {
      try {
        kept.load(new StringReader(folder.line(settingsFile(id), () -> "")));
      } catch (IOException | IllegalArgumentException e) {
        throw new InputException(folder.file(settingsFile(id)) + " is no properties file");
      }
    }
    return kept;
  }

  private void replace(String name, String text) throws IOException {
    DurableFiles.replace(
        folder.file(name), text.getBytes(StandardCharsets.UTF_8), DurableFiles.Access.OWNER);
  }

  private static String certificateFile(String caId) {
    return KEPT + "/" + caId + ".pem";
  }

  private static String settingsFile(String caId) {
    return KEPT + "/" + caId + "-key.properties";
  }

  private static String clientFile(String caId) {
    return KEPT + "/" + caId + "-shared-key.txt";
  }
}
