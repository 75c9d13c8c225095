package org.kegver.ca;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.Expect.assertRefused;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.KeyType;
import org.kegver.TestCa;
import org.kegver.Vectors;

class GateConfigurationTest extends GateFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "key-types = rsa-2048, ec-p256 | ok",
        "key-types = rsa-2048 ec-p384 | key-not-allowed",
        "require-ticket = TRUE | ok",
        "max-ticket-days = 10 | ok",
        "max-ticket-days = 9 | ticket-not-current",
        "max-attempt = 3 | ok",
        "max-attempt = 2 | too-many-attempts"
      })
  void policy(String line, String verdict) throws IOException {
    configure(line);
    Instant issued = Vectors.TIME.minus(Duration.ofDays(10));

    Decision decision = gate.decide("enforce", TestCa.online(KeyType.EC_P256, issued, 3).request());

    assertThat(decision.report().orElseThrow().verdict()).hasToString(verdict);
  }

  @Test
  void anOfflineKeyIsRefusedUnlessTheOperatorChoosesOtherwise() throws IOException {
    byte[] offline = TestCa.offline(KeyType.EC_P256).request();
    for (String setting : List.of("", "require-ticket = true")) {
      configure(setting);
      assertThat(gate.decide("enforce", offline).toString()).contains("ticket-required");
      assertThat(gate.decide("if-present", offline).toString()).contains("ticket-required");
      assertThat(gate.decide("audit", offline).receipt()).isEmpty();
    }

    configure("require-ticket = false");
    assertThat(gate.decide("enforce", offline).receipt()).isPresent();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          require-tickets = true | line 7, "require-tickets": there is no such setting
          Mode = audit | "Mode": there is no such setting
          profile. = audit | "profile.": there is no such setting
          mode: audit | line 7 is not of the form
          = audit | line 7 is not of the form
          mode = enforced | "mode": "enforced" is not enforce, if-present or audit
          mode = | "mode": "" is not enforce
          profile.Web = off | "profile.Web": "off" is not enforce
          profile.audit = enforce | "profile.audit": this profile already has a mode
          profile."audit" = enforce | this profile already has a mode
          profile.“Web” = enforce | its quotes are not a pair
          profile.Web\u200b = enforce | invisible
          archive = other | line 7, "archive": it is already set on line 3
          audit-log = other | "audit-log": it is already set on line 2
          mode = audit;mode = audit | line 8, "mode": it is already set on line 7
          max-attempt = 1;max-attempt = 9 | "max-attempt": it is already set
          key-types = rsa-1024 | "key-types":
          key-types = | "key-types": no key type is allowed
          require-ticket = yes | "require-ticket": "yes" is neither true nor false
          max-ticket-days = 0 | "max-ticket-days": "0" is not a whole number
          max-ticket-days = 30d | "max-ticket-days": "30d" is not a whole number
          max-attempt = 99999999999 | "max-attempt": "99999999999" is not a whole number
          parameters = | "parameters": "" is not a path
          parameters = absent.pem | absent.pem: cannot be read: no such file
          parameters = gate.conf | neither PEM
          blocklist = absent.txt | absent.txt: cannot be read: no such file
          blocklist = "absent.txt | "blocklist": its quotes are not a pair
          blocklist = params.pem | params.pem, line 1: this is not a hash
          """)
  void aBadSettingIsNamedAndNothingIsIssued(String lines, String message) throws IOException {
    configure(lines.replace(';', '\n'));

    assertFailsClosed(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parameters", "audit-log", "archive"})
  void aMissingSettingIsNamed(String name) throws IOException {
    write("gate.conf", BASE.replace(name + " =", "#") + PROFILES);

    assertFailsClosed("\"" + name + "\" is missing");
  }

  @Test
  void theLogCannotBeTheArchive() throws IOException {
    write("gate.conf", BASE.replace("log/audit.jsonl", "./archive"));

    assertFailsClosed("the archive lies there");
  }

  @Test
  void aLostFileIsNotReplacedByItsLastContents() throws IOException {
    gate.checkConfiguration();
    Files.delete(folder.resolve("gate.conf"));
    assertFailsClosed("no such file");

    Files.createDirectory(folder.resolve("gate.conf"));
    assertFailsClosed("it is a folder");

    Files.delete(folder.resolve("gate.conf"));
    configure("");
    assertThat(gate.decide("enforce", GOOD.request()).isAllowed()).isTrue();
  }

  @Test
  void aProfileInLatin1IsNotLeftToALaxerDefault() throws IOException {
    String text = BASE + "mode = audit\nprofile.Büro = enforce\n";
    Files.write(folder.resolve("gate.conf"), text.getBytes(ISO_8859_1));

    assertFailsClosed("save the file as UTF-8");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void itIsReadAsPeopleWriteIt(String charset) throws IOException {
    String text =
        """
        \ufeff# The CA's gate\u2028mode = enforce
        parameters=params.pem # it's "ours"
        \taudit-log = 'log/audit.jsonl'
        archive = "store #1" # kept
        mode = Audit
        profile.TLS Server = enforce
        profile."Büro #2" = enforce
        profile. C# = enforce
        """;
    Files.write(folder.resolve("gate.conf"), text.replace("\n", "\r\n").getBytes(charset));

    assertThat(List.of("TLS Server", "Büro #2", "C#", "TLS"))
        .map(profile -> gate.decide(profile, PLAIN).code())
        .containsExactly("not-verified", "not-verified", "not-verified", "allowed");
    assertThat(folder.resolve("store #1")).isDirectory();
  }

  @Test
  void newParametersInAFolderArePickedUp() throws IOException {
    byte[] request = Vectors.file("ec-p256.csr");
    write("gate.conf", BASE.replace("params.pem", "sets") + "require-ticket = false");
    Files.createDirectory(folder.resolve("sets"));
    assertFailsClosed("the folder has no files");

    write("sets/old.pem", TestCa.paramsPem());
    write("sets/.draft", "half a file");
    assertThat(gate.decide("Web", request).toString()).contains("unknown-parameters");

    write("sets/new.pem", Vectors.parameters().pem());
    assertThat(gate.decide("Web", request).isAllowed()).isTrue();
    assertThat(gate.decide("Web", GOOD.request()).isAllowed()).isTrue();

    Files.delete(folder.resolve("sets/old.pem"));
    assertThat(gate.decide("Web", GOOD.request()).isAllowed()).isFalse();
  }

  @Test
  void aBlocklistIsPickedUpThoughItsSizeAndDateStay() throws IOException {
    Path list = folder.resolve("leaked.txt");
    write("leaked.txt", hash(PLAIN_KEY));
    configure("blocklist = leaked.txt");
    assertThat(gate.decide("enforce", GOOD.request()).code()).isEqualTo("allowed");

    write("next.txt", hash(GOOD.keyPair()));
    Files.setLastModifiedTime(folder.resolve("next.txt"), Files.getLastModifiedTime(list));
    Files.move(folder.resolve("next.txt"), list, StandardCopyOption.REPLACE_EXISTING);
    assertThat(gate.decide("enforce", GOOD.request()).code()).isEqualTo("blocked-key");

    Files.delete(list);
    assertFailsClosed("leaked.txt: cannot be read");
  }

  @Test
  void aCloneOfPublishedBlocklistsIsReadAndFollowed() throws IOException {
    write("lists/README.md", "# Lists\nDebian weak keys");
    write("lists/LICENSE", "Some licence");
    write("lists/.git/HEAD", "ref");
    configure("blocklist = lists");
    assertFailsClosed("the folder has no blocklist");

    write("lists/sha256_xcoord_secp256r1.csv", hash(GOOD.keyPair()));
    assertThat(gate.decide("enforce", GOOD.request()).code()).isEqualTo("blocked-key");
  }

  private void assertFailsClosed(String message) {
    assertRefused(gate::checkConfiguration, message);
    Decision decision = gate.decide("audit", GOOD.request());
    assertThat(decision.isAllowed()).isFalse();
    assertThat(decision.receipt()).isEmpty();
    assertThat(decision.toString()).startsWith("not-configured: ").contains("gate.conf", message);
    assertThat(parse(decision.auditRecord()).get("keyHash").asText())
        .isEqualTo(hash(GOOD.keyPair()));
  }

  @Test
  void aTrapdoorMustBeOfTheParametersAndChangesNoDecision() throws IOException {
    Files.write(folder.resolve("trapdoor.pem"), TestCa.sample("trapdoor.pem"));
    configure("trapdoor = trapdoor.pem\n");

    assertThat(
            gate.decide("enforce", TestCa.online(KeyType.RSA_2048, Vectors.TIME, 1).request())
                .receipt())
        .isPresent();

    Files.write(folder.resolve("params.pem"), Vectors.file("params.pem"));
    assertThat(gate.decide("enforce", PLAIN).toString())
        .contains("not-configured", "trapdoor of other parameters");
  }
}
