package org.kegver.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.security.KeyFactory;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.kegver.protocols.internal.offload.ServerEndpoint;
import org.kegver.protocols.internal.offload.server.LoopbackServers;
import org.kegver.protocols.internal.offload.server.OffloadServerSettings;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.run.Run;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;

@Tag("slow")
class AidedKeygenCommandTest extends CommandFixture {
  private static final String KEYGEN = "offload keygen --key-out key.pem --out public.pem";

  @Test
  void twoServersHelpToMakeAKeyThatSigns() throws Exception {
    try (LoopbackServers loopback =
        LoopbackServers.start(2, OffloadServerSettings.withWorkers(1), List.of())) {
      assertThat(kegver(KEYGEN + options(loopback)).assertStatus(0).out()).contains("RSA-2048");
    }
    assertOwnerOnly("key.pem");
    KeyFactory rsa = KeyFactory.getInstance("RSA");
    byte[] key = UserFile.read(bytes("key.pem")).one(FileKind.PRIVATE_KEY).toArray();
    byte[] open = UserFile.read(bytes("public.pem")).one(FileKind.PUBLIC_KEY).toArray();
    Signature signature = Signature.getInstance("SHA256withRSA");
    signature.initSign(rsa.generatePrivate(new PKCS8EncodedKeySpec(key)));
    byte[] signed = signature.sign();
    signature.initVerify(rsa.generatePublic(new X509EncodedKeySpec(open)));
    assertThat(signed).hasSize(256);
    assertThat(signature.verify(signed)).isTrue();
  }

  @Test
  void aServerThatCannotHelpIsNamedAndNoFileIsLeft() throws IOException {
    OffloadServerSettings small =
        new OffloadServerSettings(
            1, OffloadServerSettings.DEFAULT_QUEUE, OffloadServerSettings.DEFAULT_RATE, 4096);
    try (LoopbackServers loopback = LoopbackServers.start(1, small, List.of())) {
      Run run = kegver(KEYGEN + " --unbalanced --experimental" + options(loopback));
      assertThat(run.assertStatus(3).err()).contains("server1 takes moduli of at most 4096 bits");
    }
    assertThat(files()).doesNotContain("key.pem", "public.pem");
  }

  @ParameterizedTest
  @CsvSource({
    "--server a, give --server twice",
    "--server a --server b --bits 1024, --bits takes 2048",
    "--server a --unbalanced, add --experimental",
    "--server a --unbalanced --experimental --bits 2048, leave out --bits",
    "--unbalanced --experimental, one server or two",
    "--server a --server b --server c --unbalanced --experimental, one server or two"
  })
  void wrongUsageIsExplained(String options, String message) {
    kegver(KEYGEN + " " + options).assertRefused(message);
  }

  @Test
  void anExistingKeyIsKeptAndNoServerIsAsked() throws IOException {
    write("key.pem", "mine");
    kegver(KEYGEN + " --server a --server b").assertRefused("key.pem already exists");
    assertThat(file("key.pem")).hasContent("mine");
  }

  private String options(LoopbackServers loopback) throws IOException {
    new SharedKeyFolder(file("client")).create(loopback.client());
    StringBuilder options = new StringBuilder(" --dir client");
    for (ServerEndpoint server : loopback.endpoints()) {
      String name = server.certificate().name() + ".crt";
      write(name, server.certificate().pem());
      options.append(" --server ").append(name).append('=').append(server.address());
    }
    return options.toString();
  }
}
