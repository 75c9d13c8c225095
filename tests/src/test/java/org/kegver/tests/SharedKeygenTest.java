package org.kegver.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.kegver.tests.Programs.words;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.kegver.protocols.internal.sharedkey.cluster.Cluster;
import org.kegver.protocols.internal.sharedkey.cluster.SharedKeyFolder;
import org.kegver.protocols.internal.sharedkey.share.KeyShare;
import org.kegver.protocols.internal.sharedkey.threshold.ShareHolder;
import org.kegver.protocols.internal.sharedkey.threshold.ShareServer;
import org.kegver.protocols.internal.sharedkey.twoparty.Pairs;
import org.kegver.protocols.internal.transport.tls.PartyIdentity;
import org.kegver.sibling.base.Bytes;

/** Real processes make a key with no dealer, and OpenSSL judges what comes of it. */
@Tag("slow")
class SharedKeygenTest {
  @TempDir Path folder;

  @Test
  void opensslVerifiesWhatTwoOfThreeSign() throws IOException {
    Openssl openssl = new Openssl(Programs.in(folder));
    SharedServers servers = SharedServers.create(folder, 3, 512);

    List<JsonNode> reports =
        servers.all(i -> servers.keygen(i, " --json")).stream().map(SharedServers::json).toList();

    PromisedJson.assertShape("shared keygen", reports);

    // The one server that takes no part in the signature supplies the key that verifies it.
    openssl.run("pkey -pubin -in s1/public.pem -outform DER -out public.der");
    String keyHash = Bytes.of(Files.readAllBytes(folder.resolve("public.der"))).sha256().hex();
    assertThat(reports).extracting(report -> report.get("keyHash").asText()).containsOnly(keyHash);
    assertThat(openssl.run("pkey -pubin -in s1/public.pem -noout -text"))
        .contains("(512 bit)", "Exponent: 65537");
    for (String server : List.of("s0", "s1", "s2")) {
      assertThat(folder.resolve(server))
          .isDirectoryContaining("glob:**share.pem")
          .isDirectoryNotContaining("glob:**.unconfirmed");
    }

    assertTheySign(servers, "s0", "s2");
  }

  @Test
  void opensslVerifiesWhatTheTwoServersOfAPairSign() throws IOException {
    SharedServers servers = pair();

    servers.all(i -> servers.keygen(i, "")).forEach(result -> result.assertStatus(0));

    assertTheySign(servers, "s0", "s1");
  }

  @Test
  void opensslAcceptsAKeyThatWasHandedOver() throws IOException {
    Openssl openssl = new Openssl(Programs.in(folder));
    SharedServers servers = pair();
    Files.writeString(folder.resolve("password"), "pässwörd\n");

    List<Programs.Result> results =
        servers.all(
            i ->
                servers.keygen(
                    i, " --json --hand-over-to s1" + (i == 1 ? " --password-file password" : "")));

    JsonNode ca = SharedServers.json(results.get(0));
    PromisedJson.assertShape("shared keygen --hand-over-to, at the CA", List.of(ca));
    PromisedJson.assertShape(
        "shared keygen --hand-over-to, at the user", List.of(SharedServers.json(results.get(1))));
    assertThat(ca.get("runsStarted").asInt()).isOne();
    assertThat(openssl.run("pkey -in s1/key.pem -passin file:password -check -noout"))
        .contains("Key is valid");
    openssl.run("pkey -in s1/key.pem -passin file:password -pubout -outform DER -out public.der");
    assertThat(Bytes.of(Files.readAllBytes(folder.resolve("public.der"))).sha256().hex())
        .isEqualTo(ca.get("keyHash").asText());
  }

  private SharedServers pair() {
    SharedServers servers = SharedServers.create(folder, 2, 512);
    IntStream.range(0, 2)
        .forEach(
            i -> {
              Path file = new SharedKeyFolder(folder.resolve("s" + i)).ownParametersFile();
              SharedKeyFolder.write(file, () -> Files.writeString(file, Pairs.parameters(i).pem()));
            });
    return servers;
  }

  private void assertTheySign(SharedServers servers, String first, String second)
      throws IOException {
    Openssl openssl = new Openssl(Programs.in(folder));
    admitClient(first, second);
    Files.writeString(folder.resolve("message"), "No machine held the key.\n");
    List<ShareServer> holders = List.of(serve(first), serve(second));
    try {
      servers
          .programs()
          .kegver(words("shared sign --dir client --timeout 60 --out signature message"))
          .assertStatus(0);
    } finally {
      holders.forEach(ShareServer::close);
    }
    assertThat(openssl.run("dgst -sha256 -verify s1/public.pem -signature signature message"))
        .contains("Verified OK");
  }

  private void admitClient(String... servers) throws IOException {
    PartyIdentity identity =
        PartyIdentity.generate("client", Optional.empty(), Clock.systemUTC(), new SecureRandom());
    SharedKeyFolder client = new SharedKeyFolder(folder.resolve("client"));
    client.create(identity);
    for (String server : servers) {
      new SharedKeyFolder(folder.resolve(server))
          .changeClients(List.of(), List.of(identity.certificate()));
    }
    SharedKeyFolder server = new SharedKeyFolder(folder.resolve(servers[0]));
    Files.copy(server.clusterFile(), client.clusterFile());
    Files.copy(server.sharedPublicFile(), client.sharedPublicFile());
  }

  /** In this process, since two more would take as long to start as the key does to make. */
  private ShareServer serve(String name) {
    SharedKeyFolder own = new SharedKeyFolder(folder.resolve(name));
    Cluster cluster = own.cluster();
    KeyShare share = own.share(() -> new char[0]);
    return new ShareServer(
        own.identity(),
        cluster,
        share,
        cluster.address(share.server()),
        new ShareHolder.Options(
            own.path().resolve("log"), false, Clock.systemUTC(), System.err::println));
  }
}
