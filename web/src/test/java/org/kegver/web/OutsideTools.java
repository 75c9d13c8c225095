package org.kegver.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.kegver.sibling.base.Bytes;
import org.kegver.web.TestService.Enrolled;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Other people's programs that judge our certificates. A test skips if its program is missing. */
final class OutsideTools {
  private OutsideTools() {}

  /** What OpenSSL says of a certificate when it fetches the CRL that the certificate names. */
  static String verifyWithCrl(Enrolled enrolled) throws Exception {
    Path chain = TestService.newFolder().resolve("chain.pem");
    Files.writeString(chain, enrolled.chainPem());
    return run(
        enrolled.certificatePem(),
        "openssl",
        "verify",
        "-x509_strict",
        "-purpose",
        "sslserver",
        "-crl_check",
        "-crl_download",
        "-CAfile",
        chain.toString());
  }

  /** Runs zlint's checks of the RFCs. Those of the public web PKI do not bind a private CA. */
  static void assertLintsClean(Bytes der, String label) throws Exception {
    String pem =
        "-----BEGIN %s-----%n%s%n-----END %1$s-----%n"
            .formatted(label, Base64.getMimeEncoder().encodeToString(der.toArray()));
    JsonNode results =
        JsonMapper.shared()
            .readTree(
                run(pem, "zlint", "-includeSources", "RFC5280,RFC5480,RFC3279,RFC5891,Community"));
    Map<String, List<String>> byResult =
        results
            .propertyStream()
            .collect(
                Collectors.groupingBy(
                    lint -> lint.getValue().path("result").asString(),
                    Collectors.mapping(Map.Entry::getKey, Collectors.toList())));
    byResult.keySet().removeAll(List.of("NA", "NE", "info"));
    assertThat(byResult.remove("pass")).isNotEmpty();
    assertThat(byResult).isEmpty();
  }

  private static String run(String input, String... command) throws Exception {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.equalsIgnoreCase("http_proxy"));
    Process process;
    try {
      process = builder.start();
    } catch (IOException e) {
      return abort(command[0] + " is not installed");
    }
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    }
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    process.waitFor();
    return output;
  }
}
