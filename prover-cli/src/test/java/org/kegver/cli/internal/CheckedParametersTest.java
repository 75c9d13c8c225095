package org.kegver.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.kegver.Parameters;
import org.kegver.TestCa;

/** The cache of checked parameters. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "sets POSIX modes")
class CheckedParametersTest extends CommandFixture {
  private static final String CACHE = ".cache/kegver/checked-parameters/";
  private static final String ENTRY = CACHE + TestCa.parameters().fingerprint();

  @Override
  void fillCache() {
    // These tests begin with no cache.
  }

  @Test
  void parametersAreCheckedOnce() throws IOException {
    terminal = true;

    assertThat(kegver(REQUEST + OUTPUTS).assertStatus(0).err()).contains("Checking");
    assertThat(kegver(REQUEST + " --key-out k --out r").assertStatus(0).err())
        .doesNotContain("Checking");
    assertOwnerOnly(CACHE, ENTRY);
    assertThat(file(CACHE).toFile().list()).hasSize(1);
  }

  @Test
  void anEntryInAPrivateFolderStandsInForTheCheck() throws Exception {
    plantFalseParameters("rwx------");

    kegver(REQUEST + OUTPUTS).assertStatus(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"rwxrwx---", "rwx---rwx"})
  void aFolderThatOthersCanWriteIsIgnored(String mode) throws Exception {
    plantFalseParameters(mode);

    kegver(REQUEST + OUTPUTS).assertRefused("setup proof is false");
  }

  @Test
  void aFailedCheckIsNotRemembered() throws Exception {
    Parameters parameters = renamedParameters("Never checked");
    write("params.pem", parameters.pem());

    kegver(REQUEST + OUTPUTS).assertRefused("setup proof is false");

    assertThat(file(CACHE + parameters.fingerprint())).doesNotExist();
  }

  @Test
  void aCacheThatCannotBeWrittenCostsOnlyTime() throws IOException {
    write(".cache", "a file in the way");

    assertThat(kegver(REQUEST + OUTPUTS).assertStatus(0).err()).isEmpty();
  }

  @Test
  void aRelativeCacheGivesWayToTheHomeFolder() {
    variables.put("XDG_CACHE_HOME", "relative");
    variables.put("HOME", file("home").toString());

    kegver(REQUEST + OUTPUTS).assertStatus(0);

    assertThat(file("home/" + ENTRY)).exists();
  }

  private void plantFalseParameters(String mode) throws Exception {
    Parameters parameters = renamedParameters("Planted in " + mode);
    write("params.pem", parameters.pem());
    write(CACHE + parameters.fingerprint(), "");
    Files.setPosixFilePermissions(file(CACHE), PosixFilePermissions.fromString(mode));
  }
}
