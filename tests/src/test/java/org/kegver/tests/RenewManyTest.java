package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.kegver.tests.Programs.Result;

/** What a timer needs of {@code renew}: many folders, each with its own reload command. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "it uses POSIX modes and tools")
@Tag("slow")
class RenewManyTest extends ClientFixture {
  private static final String RENEW = "renew --force --keep-key ";

  @BeforeEach
  void enrollOnce() throws Exception {
    Files.writeString(file("code.txt"), server.code(NAME, 2));
    enrollInto("etc/www");
  }

  @Test
  void aFailureStopsNoOtherFolderAndAPasswordEncryptsNoPlainKey() throws Exception {
    enrollInto("etc/deep/mail");
    sh("mkdir -m 700 empty etc/broken etc/broken/versions; ln -s www etc/zlink");
    sh("ln -s www etc/alink");
    variables.put("WORD", "correct horse");

    Result all = kegver("renew --force --password-env WORD --all etc").assertStatus(2);
    assertThat(all.err()).contains("etc/broken").hasLineCount(1);
    assertThat(all.out()).contains("Renewed etc/deep/mail:", "Renewed etc/www:").hasLineCount(2);
    assertThat(text("etc/www/key.pem")).doesNotContain("ENCRYPTED");
    assertThat(kegver(RENEW + "absent etc/www").assertStatus(2).out()).contains("Renewed");
    assertThat(kegver("renew --all empty").assertStatus(0).out()).isEmpty();
    kegver("renew --all absent").assertStatus(2);
  }

  @Test
  void aRememberedReloadIsOwedUntilItSucceeds() throws Exception {
    remember("echo hunter2; echo ran >> ../../runs; test -f ../../fine");
    assertThat(mode("etc/www/reload-command.txt")).isEqualTo("rw-------");
    assertThat(file("runs")).doesNotExist();

    kegver(RENEW + "--all etc").assertStatus(2);
    assertThat(kegver("status etc/www").assertStatus(1).out())
        .contains("status 1")
        .doesNotContain("hunter2");
    Files.createFile(file("fine"));
    kegver("renew --all etc").assertStatus(0);
    kegver("renew --all etc").assertStatus(0);
    kegver("status etc/www").assertStatus(0);
    assertThat(text("runs")).hasLineCount(2);

    kegver(RENEW + "etc/www --reload true").assertStatus(0);
    kegver(RENEW + "etc/www --forget-reload").assertStatus(0);
    assertThat(text("runs")).hasLineCount(2);
  }

  @Test
  void aCommandThatOthersCanWriteIsNotRun() throws Exception {
    remember("touch ../../ran");
    for (String path : List.of("etc/www/reload-command.txt", "etc/www", "etc")) {
      assertNotRun("chmod g+w " + path, "chmod g-w " + path);
      assertNotRun("chmod o+w " + path, "chmod o-w " + path);
    }
    assertNotRun("chmod 1777 etc/www", "chmod 700 etc/www");
    sh("mkdir -m 700 via; mv etc/www/reload-command.txt real; ln -s ../real via/link");
    assertNotRun("ln -s ../../via/link etc/www/reload-command.txt; chmod 777 via", "chmod 700 via");

    Files.writeString(file("real"), "true &&\rtouch ../../ran\r\n");
    kegver("renew etc/www").assertStatus(0);
    assertThat(file("ran")).exists();
  }

  @Test
  void rootTrustsNothingOfAnotherUser() throws Exception {
    assumeTrue(Files.getAttribute(folder, "unix:uid").equals(0), "only root can give files away");
    remember("touch ../../ran");
    for (String path : List.of("etc/www/reload-command.txt", "etc/www", "etc")) {
      assertNotRun("chown 4711 " + path, "chown 0 " + path);
    }
    for (String path : List.of("", "versions", "current/", "current/ca.json")) {
      sh("chown 4711 etc/www/" + path);
      assertThat(kegver("renew --all etc").assertStatus(2).err()).contains("root does not renew");
      sh("chown 0 etc/www/" + path);
    }
    Files.writeString(file("token"), ClusterTokens.sign("api", "1"));
    sh("printf %s $PWD/token > etc/www/current/jwt-file.txt; chown 4711 etc/www");
    assertThat(kegver(RENEW + "etc/www").assertStatus(2).err()).contains("is not read");
    assertThat(kegver("renew etc/www --remember-reload --reload true").assertStatus(2).err())
        .contains("no reload command is remembered");
    assertThat(file("ran")).doesNotExist();
  }

  @Test
  void rootRenewsAnotherUsersFolderAsThatUser() throws Exception {
    assumeTrue(Files.getAttribute(folder, "unix:uid").equals(0), "only root can give files away");
    assumeTrue(OS.LINUX.isCurrentOs(), "only Linux has runuser");
    remember("{ id -un; env; } > ran");
    // The user may be unable to enter the folder of the build.
    programs()
        .run("cp", "-RL", Build.command().getParent().getParent().toString(), "dist")
        .assertStatus(0);
    sh("chmod 755 . etc; chmod -R a+rX dist; chown -hR nobody etc/www");
    variables.put("KEGVER_COMMAND", "dist/bin/kegver");
    variables.put("JAVA_HOME", System.getProperty("java.home"));
    variables.put("WORD", "hunter2");
    variables.put("https_proxy", "http://root:hunter2@127.0.0.1:1");

    assertThat(kegver(RENEW + "--all etc --days-left 3").assertStatus(0).out()).contains("Renewed");
    assertThat(text("etc/www/ran")).startsWith("nobody\n").doesNotContain("hunter2");
    assertThat(Files.getOwner(file("etc/www/key.pem")).getName()).isEqualTo("nobody");
    assertThat(kegver("renew --all etc --reload true").assertStatus(2).err())
        .contains("not given root's --reload");
    sh("chown 4711 etc");
    assertThat(kegver("renew --all etc").assertStatus(2).err()).contains("root does not renew");
  }

  /** The first call renews, and the reload stays owed from then on. */
  private void assertNotRun(String change, String undo) {
    sh(change);
    boolean owed = Files.exists(file("etc/www/current/reload-owed"));
    assertThat(kegver((owed ? "renew " : RENEW) + "etc/www").assertStatus(2).err())
        .as(change)
        .contains("was not run");
    assertThat(file("ran")).doesNotExist();
    sh(undo);
  }

  private void remember(String command) {
    kegver("renew etc/www --remember-reload --reload", command).assertStatus(0);
  }

  private void enrollInto(String name) {
    kegver(enroll(server.url()).replace("--out out", "--out " + name)).assertStatus(0);
  }

  private void sh(String script) {
    programs().run("sh", "-ec", script).assertStatus(0);
  }
}
