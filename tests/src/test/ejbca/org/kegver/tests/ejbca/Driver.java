package org.kegver.tests.ejbca;

import com.keyfactor.util.CryptoProviderTools;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.cesecore.certificates.ca.ExtendedUserDataHandler;
import org.cesecore.certificates.ca.ExtendedUserDataHandlerFactory;
import org.cesecore.certificates.certificate.certextensions.AvailableCustomCertificateExtensionsConfiguration;
import org.cesecore.certificates.certificate.certextensions.CustomCertificateExtension;
import org.cesecore.config.ConfigurationHolder;
import org.cesecore.configuration.GlobalConfigurationData;
import org.kegver.Receipt;

/**
 * Drives the plugin's jar through EJBCA's own classes, in a folder that RealEjbcaTest fills. For
 * each case it writes NAME.out: a certificate, a text, or what was thrown. The test judges them.
 */
public final class Driver {
  private static final String EXTENSION = "org.kegver.ca.ejbca.ReceiptExtension";

  private Driver() {}

  /** The one argument is the class whitelist, which EJBCA reads once for a JVM. */
  public static void main(String[] arguments) throws Exception {
    CryptoProviderTools.installBCProvider();
    ConfigurationHolder.updateConfiguration("custom.class.whitelist", arguments[0]);
    Files.write(Path.of("fresh.ser"), stored("1.2.3", true, "if-present"));
    for (String row : new String[] {"fresh", "frozen"}) {
      report(row, () -> describe(loaded(Files.readAllBytes(Path.of(row + ".ser")))));
    }
    if (arguments[0].equals(EXTENSION)) {
      services();
      enrollments(new SoftCa());
    }
  }

  private static void services() throws Exception {
    report(
        "processors",
        () ->
            ExtendedUserDataHandlerFactory.INSTANCE.getAllImplementations().stream()
                .map(ExtendedUserDataHandler::getReadableName)
                .collect(Collectors.joining("\n")));
    report(
        "extensions",
        () ->
            ServiceLoader.load(CustomCertificateExtension.class).stream()
                .map(found -> found.get().getDisplayName())
                .collect(Collectors.joining("\n")));
  }

  private static void enrollments(SoftCa ca) throws Exception {
    // Outside a server the extension cannot look up its profile's name, so the entry gives it.
    for (String mode : new String[] {"enforce", "if-present", "audit"}) {
      ca.useProfile(mode, loaded(stored("1.2.3", true, mode)));
      for (String name : new String[] {"rsa-2048", "ec-p256", "plain", "other-key", "rsa-1024"}) {
        report(mode + "." + name, () -> ca.enroll(request(name), null));
      }
    }
    ca.useProfile("enforce", loaded(stored("1.2.3", true, "")));
    report("long-length", () -> ca.enroll(request("long-length"), null));
    report("stale", () -> ca.enroll(request("ec-p256"), request("rsa-2048")));
    report("stored", () -> ca.issueDirectly(request("ec-p256"), request("ec-p256")));
    report("not-stored", () -> ca.issueDirectly(request("ec-p256"), null));

    ca.allowOverrideExcept();
    report("override", () -> ca.issueDirectly(request("own-receipt"), null));
    ca.allowOverrideExcept(Receipt.OID);
    report("override-barred", () -> ca.issueDirectly(request("own-receipt"), null));

    ca.useProfile("enforce", new AvailableCustomCertificateExtensionsConfiguration());
    report("deleted", () -> ca.issueDirectly(request("plain"), null));
  }

  /** The database's bytes for an entry as an administrator filled it in. */
  private static byte[] stored(String oid, boolean critical, String profile) throws Exception {
    Properties properties = new Properties();
    properties.setProperty("profile", profile);
    var entries = new AvailableCustomCertificateExtensionsConfiguration();
    entries.addCustomCertExtension(
        SoftCa.ENTRY, oid, "Receipt", EXTENSION, critical, true, properties);
    return new GlobalConfigurationData(entries.getConfigurationId(), entries).getDataUnsafe();
  }

  /** Reads those bytes as EJBCA does, through its look-ahead stream. */
  private static AvailableCustomCertificateExtensionsConfiguration loaded(byte[] column) {
    GlobalConfigurationData row = new GlobalConfigurationData();
    row.setDataUnsafe(column);
    return new AvailableCustomCertificateExtensionsConfiguration(row.getData());
  }

  private static String describe(AvailableCustomCertificateExtensionsConfiguration entries) {
    CustomCertificateExtension entry = entries.getCustomCertificateExtension(SoftCa.ENTRY);
    return "%s %s critical=%s %s"
        .formatted(
            entry.getClass().getName(),
            entry.getOID(),
            entry.isCriticalFlag(),
            entry.getProperties());
  }

  private static byte[] request(String name) throws Exception {
    return Files.readAllBytes(Path.of(name + ".csr"));
  }

  private static void report(String name, Callable<String> step) throws Exception {
    String outcome;
    try {
      outcome = step.call();
    } catch (Exception thrown) {
      outcome = thrown.toString();
    }
    Files.writeString(Path.of(name + ".out"), outcome);
  }
}
