package org.kegver.tests;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.net.IDN;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Clock;
import java.time.InstantSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The rules of docs/architecture.md, held against the compiled classes. */
@Tag("architecture")
class ArchitectureTest {
  private static final String API = "org.kegver";
  private static final String INTERNAL = "org.kegver.internal..";
  private static final String COMMAND = "org.kegver.cli..";
  private static final DescribedPredicate<JavaClass> CORE = resideInAnyPackage(API, INTERNAL);

  static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .withImportOption(location -> !location.contains("-tests.jar"))
          .importPackages(API);

  @Test
  void layersUseOnlyThoseBelow() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ensureAllClassesAreContainedInArchitecture()
        .layer("core")
        .definedBy(CORE)
        .layer("command")
        .definedBy(COMMAND)
        .optionalLayer("ca")
        .definedBy("org.kegver.ca..")
        .optionalLayer("protocols")
        .definedBy("org.kegver.protocols..")
        .optionalLayer("web")
        .definedBy("org.kegver.web..")
        .whereLayer("command")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("web")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("ca")
        .mayOnlyBeAccessedByLayers("command", "web")
        .whereLayer("protocols")
        .mayOnlyBeAccessedByLayers("command", "web")
        .check(PRODUCT);
  }

  @Test
  void packagesFormNoCycle() {
    // Captured from "org." on, so that org.kegver itself is a slice too.
    slices().matching("org.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void coreNeedsOnlyTheJdkAndBouncyCastle() {
    classes()
        .that(CORE)
        .should()
        .onlyDependOnClassesThat(
            CORE.or(
                resideInAnyPackage("java..", "javax..", "org.bouncycastle..", "org.jspecify..")))
        .because("it must be able to live inside a CA")
        .check(PRODUCT);
  }

  @Test
  void coreHasNoNetwork() {
    noClasses()
        .that(CORE)
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("java.net..", "javax.net..", "java.rmi..")
                .and(not(belongToAnyOf(URI.class, URISyntaxException.class, IDN.class)))
                .or(nameMatching("java\\.nio\\.channels\\..*(Socket|Datagram).*")))
        .check(PRODUCT);
  }

  @Test
  void coreHasNoConsole() {
    noClasses()
        .that(CORE)
        .should()
        .accessTargetWhere(member("java.lang.System", "out|err|in|console"))
        .orShould()
        .accessTargetWhere(member(".*", "printStackTrace"))
        .check(PRODUCT);
  }

  @Test
  void coreTouchesFilesInOnePackage() {
    noClasses()
        .that(CORE.and(not(resideInAPackage("org.kegver.internal.io.."))))
        .should()
        .dependOnClassesThat(
            resideInAPackage("java.nio.file..")
                .or(nameMatching("java\\.io\\.(File.*|RandomAccessFile)")))
        .check(PRODUCT);
  }

  @Test
  void internalsAreToldTheTime() {
    noClasses()
        .that()
        .resideInAPackage(INTERNAL)
        .should()
        .dependOnClassesThat(belongToAnyOf(Clock.class, InstantSource.class))
        .orShould()
        .accessTargetWhere(member("java.time..*", "now"))
        .orShould()
        .accessTargetWhere(member("java.lang.System", "currentTimeMillis|nanoTime"))
        .orShould()
        .callConstructor("java.util.Date")
        .check(PRODUCT);
  }

  @Test
  void internalsAreGivenTheirRandomness() {
    noClasses()
        .that()
        .resideInAPackage(INTERNAL)
        .should()
        .accessTargetWhere(member("java.security.SecureRandom", "<init>|getInstance.*"))
        .orShould()
        .accessTargetWhere(member("java.util..*Random", "<init>|current"))
        .orShould()
        .accessTargetWhere(member("java.lang.Math", "random"))
        .check(PRODUCT);
  }

  @Test
  void costlyArithmeticIsInOnePackage() {
    noClasses()
        .that()
        .resideOutsideOfPackage("org.kegver.internal.math..")
        .should()
        .accessTargetWhere(
            member(
                "java.math.BigInteger",
                "modPow|modInverse|gcd|sqrt.*|isProbablePrime|nextProbablePrime|probablePrime"))
        .because("it is tuned, replaced and reviewed for timing leaks in one place")
        .check(PRODUCT);
  }

  @Test
  void oneClassBuildsHashInput() {
    noClasses()
        .that()
        .haveNameNotMatching("org\\.kegver\\.internal\\.proof\\.FramedHash(\\$.*)?")
        .should()
        .dependOnClassesThat()
        .haveSimpleName("SHAKEDigest")
        .check(PRODUCT);
  }

  @Test
  void theCommandUsesNoCryptography() {
    noClasses()
        .that()
        .resideInAPackage(COMMAND)
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("javax.crypto..", "org.bouncycastle..")
                .or(nameMatching("java\\.security\\.(Signature|MessageDigest|KeyPairGenerator)")))
        .check(PRODUCT);
  }

  @Test
  void anUnbalancedKeyCannotReachACertificateRequest() {
    String unbalanced = "org\\.kegver\\.(protocols|cli)\\..*\\.Unbalanced\\w*(\\$.*)?";
    classes()
        .that()
        .haveNameMatching(".*\\.aided\\.Unbalanced.*")
        .should()
        .onlyHaveDependentClassesThat(nameMatching(unbalanced + "|.*\\.aided\\.AidedKeygen"))
        .check(PRODUCT);
    noClasses()
        .that()
        .haveNameMatching(unbalanced)
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("org.kegver.internal.pkix..", "java.security.spec..")
                .or(nameMatching("org\\.kegver\\.Prover.*|.*\\.rsa\\.Certificates")))
        .check(PRODUCT);
  }

  /** Matches a call, a method reference or a field access by patterns for its class and name. */
  private static DescribedPredicate<JavaAccess<?>> member(String owner, String name) {
    return describe(
        "it is " + name + " of " + owner,
        access ->
            access.getTargetOwner().getName().matches(owner) && access.getName().matches(name));
  }
}
