package org.kegver.protocols;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.util.Optional;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.kegver.openssl.internal.OpenSslProvider;
import org.kegver.sibling.math.Arithmetic;
import org.w3c.dom.Document;

/** A program that adds this module for the OpenSSL arithmetic must get it. */
class OpenSslComesAlongTest {
  @Test
  void mavenPassesTheDependencyOn() throws Exception {
    String passedOn =
        "count(/project/dependencies/dependency[artifactId='kegver-openssl' and not(scope) and not(optional) and not(exclusions)])";
    Document pom =
        DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(new File("pom.xml"));

    assertThat(XPathFactory.newInstance().newXPath().evaluate(passedOn, pom)).isEqualTo("1");
  }

  @Test
  void coreFindsTheBackEnd() {
    Optional<Arithmetic> installed = new OpenSslProvider().load();
    assumeTrue(installed.isPresent(), "OpenSSL 3 or 4 is not installed");

    assertThat(installed).containsSame(Arithmetic.current());
  }
}
