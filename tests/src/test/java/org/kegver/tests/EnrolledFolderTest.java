package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.tests.Programs.Result;

/** What administrators do to a folder of {@code enroll}, on purpose and by accident. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "it uses POSIX modes and tools")
@Tag("slow")
class EnrolledFolderTest extends ClientFixture {
  @BeforeEach
  void enrollOnce() throws Exception {
    Files.writeString(file("code.txt"), server.code(NAME, 2));
    kegver(enroll(server.url())).assertStatus(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"renew out --force", "renew out --force --keep-key", "enroll"})
  void modesSurvive(String line) throws Exception {
    sh("chmod 751 out out/versions; chmod 2750 out/current/; chmod 440 out/key.pem");
    sh("chmod 604 out/fullchain.pem");
    List<String> before = access();

    kegver(line.equals("enroll") ? enroll(server.url()) + " --force" : line).assertStatus(0);

    assertThat(Files.readSymbolicLink(file("out/current"))).hasToString("versions/2");
    assertThat(access()).isEqualTo(before);
    assertThat(mode("out/current/request.pem")).isEqualTo(mode("out/versions/1/request.pem"));
  }

  @Test
  void ownersSurviveAndAFirstKeyStoreIsForTheKeysUsers() throws Exception {
    assumeTrue(Files.getAttribute(folder, "unix:uid").equals(0), "only root can give files away");
    sh("chown -R 4711:4712 out; chown 4713:4714 out/key.pem; chmod 640 out/key.pem");
    List<String> before = access();

    kegver("renew out --ca " + relay.url()).assertStatus(0);
    assertThat(access()).isEqualTo(before);
    kegver("renew out --force --ca " + server.url()).assertStatus(0);
    assertThat(access()).isEqualTo(before);

    variables.put("WORD", "correct horse");
    kegver(enroll(server.url()) + " --force --pkcs12 --password-env WORD").assertStatus(0);
    assertThat(access()).isEqualTo(before);
    assertThat(access("out/keystore.p12")).isEqualTo("4713:4714 100640");

    Files.delete(file("out/current/keystore.p12"));
    assertThat(kegver("renew out").assertStatus(2).err()).contains("keystore.p12", "--force");
    kegver("renew out --force --password-env WORD").assertStatus(0);
    assertThat(access("out/keystore.p12")).isEqualTo("4713:4714 100640");
  }

  @Test
  void noModeIsSetThroughALinkOutOfTheFolder() throws Exception {
    sh("chmod 755 out/current/; mkdir -m 700 other; ln -s ../../other out/versions/2");
    sh("ln -s versions/2 out/pending");

    assertThat(kegver("renew out --force").assertStatus(2).err()).contains("cannot be given");

    assertThat(mode("other")).isEqualTo("rwx------");
    assertThat(Files.readSymbolicLink(file("out/current"))).hasToString("versions/1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cp -RL out copy                                   | copied without its links | ln -s versions/1 current
          zip -qr a.zip out; unzip -q a.zip -d z; mv z/out copy | copied without its links | cp -a
          mkdir copy; cp -R out/versions copy               | left out the links       | ln -sfn versions/1 current
          mkdir copy; cp -P out/*.pem out/current copy      | deleted or not copied    | enroll --force
          mkdir copy; cp out/*.pem copy                     | is not a link            | with its links
          cp -R out/versions/1 copy                         | only one version         | versions
          mkdir copy                                        | holds no certificate     | kegver enroll
          true                                              | no such file or folder   | copy
          mv out copy; ln -sfn versions/7 copy/current      | leads to versions/7      | ln -sfn versions/1 current
          mv out copy; ln -sfn $PWD/copy/versions/1 copy/current | is relative         | versions/N
          mv out copy; cp copy/key.pem k; mv k copy/key.pem | replaced the link        | key.pem
          mv out copy; rm copy/current/key.pem              | key.pem: cannot be read  | enroll --force
          mv out copy; : > copy/key.pem                     | key.pem:                 | empty
          mv out copy; rm copy/current/cert.pem             | cert.pem: cannot be read | renew --force
          mv out copy; cat tls.pem > copy/cert.pem          | cert.pem: it is not the  | renew --force
          mv out copy; rm copy/current/chain.pem            | chain.pem: cannot be read | renew --force
          mv out copy; rm copy/current/fullchain.pem        | fullchain.pem: cannot be | cert.pem followed by
          mv out copy; cat tls.pem > copy/fullchain.pem     | not for this key         | enroll --force
          mv out copy; rm copy/current/ca.json              | ca.json: cannot be read  | --ca-file
          """)
  void damageIsNamedThoughNothingIsDue(String damage, String cause, String advice) {
    List.of("zip", "unzip").stream().filter(damage::contains).forEach(Programs::require);
    sh(damage);

    assertThat(kegver("renew copy").assertStatus(2).err()).contains(cause, advice).hasLineCount(1);
  }

  @Test
  void enrollDoesNotCallADamagedFolderValidAndForceMendsIt() throws Exception {
    sh("rm out/current/key.pem");

    assertThat(kegver(enroll(server.url())).assertStatus(2).err()).contains("key.pem", "--force");
    kegver(enroll(server.url()) + " --force").assertStatus(0);

    assertThat(mode("out/key.pem")).isEqualTo("rw-------");
    pair("out");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cp -R out copy",
        "mkdir copy; tar -C out -cf - . | tar -C copy -xf -",
        "mv out copy; rm copy/key.pem copy/fullchain.pem",
        "cp -RL out copy; cd copy; mkdir ../aside; mv current *.pem ../aside; ln -s versions/1 current"
      })
  void aFolderThatHasLostNothingGoesOn(String change) throws Exception {
    sh(change);

    Result result = kegver("renew copy").assertStatus(0);

    assertThat(result.out() + result.err()).isEmpty();
    pair("copy");
    kegver("renew copy --force").assertStatus(0);
  }

  @Test
  void whatARenewalWritesAgainDoesNotStandInItsWay() throws Exception {
    sh("cd out/current; rm cert.pem chain.pem ca.json");
    kegver("renew out --ca-file tls.pem --ca " + server.url()).assertStatus(2);
    clockOffset = Duration.ofDays(61);

    kegver("renew out").assertStatus(0);

    assertThat(text("out/fullchain.pem")).isEqualTo(text("out/cert.pem") + text("out/chain.pem"));
  }

  private void sh(String script) {
    programs().run("sh", "-ec", script).assertStatus(0);
  }

  private List<String> access() throws IOException {
    List<String> all = new ArrayList<>();
    for (String name :
        List.of("", "versions", "current", "key.pem", "fullchain.pem", "current/ca.json")) {
      all.add(name + " " + access("out/" + name));
    }
    return all;
  }

  private String access(String name) throws IOException {
    var found = Files.readAttributes(file(name), "unix:uid,gid,mode");
    return "%s:%s %s"
        .formatted(
            found.get("uid"), found.get("gid"), Integer.toOctalString((int) found.get("mode")));
  }
}
