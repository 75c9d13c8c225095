package org.kegver.web.internal.start;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.kegver.InputException;
import org.kegver.KeyType;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.base.Text;
import org.kegver.sibling.io.DurableFiles;
import org.kegver.sibling.io.FileErrors;
import org.kegver.sibling.pkix.DistinguishedName;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.issuer.CaSettings;
import org.kegver.web.internal.issuer.IntermediateRequest;
import org.kegver.web.internal.issuer.KeyFileSettings;
import org.kegver.web.internal.pkcs11.Pkcs11Settings;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;

/** Runs {@code kegver ca-csr}. It opens no database, so it works before the first start. */
public final class CsrCommand {
  private static final List<String> FLAGS = List.of("--subject", "--key-type", "--out");
  private static final String HELP =
      """
      Usage: kegver ca-csr --subject NAME --out FILE [--key-type TYPE] [--data DIR]
                           [--SETTING=VALUE]...
      Write the CSR that your root signs to make the service's intermediate CA.
      The settings of kegver serve say where the key is: in a token (kegver.pkcs11.*)
      or in a file (kegver.ca-key.*). If it is not there, it is made there.
            --subject NAME   The CA's name, such as 'CN=Example Issuing CA,O=Example'.
            --out FILE       The new file for the CSR.
            --key-type TYPE  For a new key: ec-p256 (default), ec-p384, rsa-2048,
                             rsa-3072 or rsa-4096.
            --data DIR       The data folder. Default: $KEGVER_DATA, or ./kegver-data.

      Example:
        kegver ca-csr --subject 'CN=Example Issuing CA' --out intermediate.csr
      """;

  /** All settings, so that a misspelt one cannot put the key into a file. It is no component. */
  @ConfigurationPropertiesScan("org.kegver.web.internal")
  @Import(SettingNames.class)
  record Places(DataFolder folder, CaSettings ca, KeyFileSettings file, Pkcs11Settings token) {}

  private CsrCommand() {}

  /** Returns the exit status. */
  public static int run(PrintStream out, PrintStream err, String... arguments) {
    if (Arrays.stream(arguments).anyMatch(List.of("-h", "--help")::contains)) {
      out.print(HELP);
      return 0;
    }
    try {
      Map<String, String> flags = new HashMap<>();
      List<String> others = new ArrayList<>();
      for (Iterator<String> rest = List.of(arguments).iterator(); rest.hasNext(); ) {
        String argument = rest.next();
        String name = argument.split("=", 2)[0];
        if (FLAGS.contains(name)) {
          flags.put(name, Options.value(name, argument, rest));
        } else {
          others.add(argument);
        }
      }
      Options options = Options.of(others.toArray(String[]::new));
      String subject = required(flags, "--subject");
      IntermediateRequest request =
          new IntermediateRequest(
              FormatException.asInput("--subject: ", () -> DistinguishedName.parse(subject)),
              Optional.ofNullable(flags.get("--key-type")).map(KeyType::of));
      write(request, options, Path.of(required(flags, "--out")), out);
      return 0;
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      return StartFailures.report(e, err);
    }
  }

  private static String required(Map<String, String> flags, String name) {
    String value = flags.getOrDefault(name, "");
    if (value.isBlank()) {
      throw new InputException(name + " is needed; see kegver ca-csr --help");
    }
    return value;
  }

  private static void write(
      IntermediateRequest request, Options options, Path file, PrintStream out)
      throws IOException, GeneralSecurityException {
    String pem;
    Path key;
    try (ConfigurableApplicationContext context =
        Serve.open(
            new SpringApplicationBuilder(Places.class).web(WebApplicationType.NONE),
            Clock.systemUTC(),
            options)) {
      Places places = context.getBean(Places.class);
      pem = request.make(places.folder(), places.ca(), places.file(), places.token(), out);
      key = options.data().resolve(places.file().file());
    }
    try {
      DurableFiles.create(
          file, pem.getBytes(StandardCharsets.US_ASCII), DurableFiles.Access.DEFAULT);
    } catch (IOException e) {
      throw FileErrors.cannotWrite(file, e);
    }
    out.println(
        "Wrote %s. Have your root sign it, and put the certificate and its chain into %s."
            .formatted(Text.shellWord(file.toString()), options.data().resolve("ca.pem")));
    Path usual = options.data().resolve(KeyFileSettings.USUAL_FILE);
    if (!key.normalize().equals(usual.normalize())) {
      out.printf(
          "With them, move %s to %s. If the service has kegver.ca-key.file set, or its present key"
              + " has a password, move nothing, and name the new key in that setting.%n",
          Text.shellWord(key.toString()), Text.shellWord(usual.toString()));
    }
  }
}
