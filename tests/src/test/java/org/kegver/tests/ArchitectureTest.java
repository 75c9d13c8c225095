package org.kegver.tests;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.ArchCondition;
import com.tngtech.archunit.lang.ConditionEvents;
import com.tngtech.archunit.lang.SimpleConditionEvent;
import java.io.IOException;
import java.net.IDN;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.InstantSource;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.kegver.InputException;

/** The rules of docs/architecture.md, held against the compiled classes. */
@Tag("architecture")
class ArchitectureTest {
  private static final String API = "org.kegver";
  private static final String[] BELOW_API = {"org.kegver.internal..", "org.kegver.sibling.."};
  private static final String COMMAND = "org.kegver.cli..";
  private static final DescribedPredicate<JavaClass> CORE =
      resideInAPackage(API).or(resideInAnyPackage(BELOW_API));

  /** Each module, by its package below org.kegver, and the modules that it may use. */
  private static final Map<String, Set<String>> MAY_USE =
      Map.of(
          "core", Set.of(),
          "openssl", Set.of("core"),
          "ca", Set.of("core"),
          "evidence", Set.of("core", "ca"),
          "client", Set.of("core"),
          "protocols", Set.of("core", "openssl"),
          "web", Set.of("core", "ca", "evidence", "protocols"),
          "cli", Set.of("core", "openssl", "ca", "evidence", "client", "protocols"));

  static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .withImportOption(location -> !location.contains("-tests.jar"))
          .importPackages(API);

  @Test
  void aModuleUsesOnlyThoseThatTheDesignAllows() {
    classes()
        .should(
            dependOnOtherModulesOnly(
                "where the design allows it",
                use ->
                    MAY_USE
                        .get(module(use.getOriginClass()))
                        .contains(module(use.getTargetClass()))))
        .check(PRODUCT);
  }

  @Test
  void noModuleUsesAnothersInternalPackages() {
    classes()
        .should(
            dependOnOtherModulesOnly(
                "outside their internal packages",
                use -> !use.getTargetClass().getPackageName().matches(".*\\.internal(\\..*)?")))
        .check(PRODUCT);
  }

  /** The list keeps a type from being offered by accident. */
  @Test
  void modulesShareOnlyTheListedTypes() throws IOException {
    Set<String> shared = new TreeSet<>();
    for (JavaClass type : PRODUCT) {
      usesOfOtherModules(type)
          .map(
              use ->
                  use.getTargetClass().getBaseComponentType().getName().replaceFirst("\\$.*", ""))
          .filter(name -> name.contains(".sibling."))
          .forEach(shared::add);
    }

    assertThat(shared)
        .containsExactlyElementsOf(
            Files.readAllLines(Build.ROOT.resolve("tests/src/test/resources/sibling-types.txt")));
  }

  @Test
  void noTwoClassesHaveOneName() {
    assertThat(PRODUCT.stream().filter(JavaClass::isTopLevelClass).map(JavaClass::getSimpleName))
        .filteredOn(name -> !name.equals("package-info"))
        .doesNotHaveDuplicates();
  }

  @Test
  void packagesFormNoCycle() {
    // Captured from "org." on, so that org.kegver itself is a slice too.
    // Every package may throw InputException, which itself depends on nothing.
    slices()
        .matching("org.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(DescribedPredicate.alwaysTrue(), belongToAnyOf(InputException.class))
        .check(PRODUCT);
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
  void theClientLeavesItsApplicationsJvmAlone() {
    noClasses()
        .that(CORE.or(resideInAPackage("org.kegver.client..")))
        .should()
        .accessTargetWhere(member("java.lang.System", "out|err|in|console|exit|getLogger|set.*"))
        .orShould()
        .accessTargetWhere(member("java.security.Security", "(add|insert|remove|set).*"))
        .orShould()
        .accessTargetWhere(member("java.*", "setDefault.*|addShutdownHook|printStackTrace"))
        .check(PRODUCT);
  }

  @Test
  void coreTouchesFilesInOnePackage() {
    noClasses()
        .that(CORE.and(not(resideInAPackage("org.kegver.sibling.io.."))))
        .should()
        .dependOnClassesThat(
            resideInAPackage("java.nio.file..")
                .and(not(belongToAnyOf(Path.class, InvalidPathException.class)))
                .or(nameMatching("java\\.io\\.(File.*|RandomAccessFile)")))
        .check(PRODUCT);
  }

  @Test
  void internalsAreToldTheTime() {
    noClasses()
        .that()
        .resideInAnyPackage(BELOW_API)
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
        .resideInAnyPackage(BELOW_API)
        // Its numbers only hide timing, and cancel out of every result.
        .and()
        .doNotHaveFullyQualifiedName("org.kegver.sibling.math.TimingNoise")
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
        .resideOutsideOfPackage("org.kegver.sibling.math..")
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
        .haveNameNotMatching("org\\.kegver\\.sibling\\.proof\\.FramedHash(\\$.*)?")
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
        .haveNameMatching(".*\\.experimental\\.Unbalanced(Key|PublicKey|Codec).*")
        .should()
        .onlyHaveDependentClassesThat(nameMatching(unbalanced + "|.*\\.experimental\\.AidedKeygen"))
        .check(PRODUCT);
    noClasses()
        .that()
        .haveNameMatching(unbalanced)
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("org.kegver.sibling.pkix..", "java.security.spec..")
                .or(nameMatching("org\\.kegver\\.Prover.*|.*\\.SharedKeyClient")))
        .check(PRODUCT);
  }

  private static String module(JavaClass type) {
    return CORE.test(type) ? "core" : type.getPackageName().split("\\.")[2];
  }

  private static Stream<Dependency> usesOfOtherModules(JavaClass type) {
    return type.getDirectDependenciesFromSelf().stream()
        .filter(use -> use.getTargetClass().getPackageName().startsWith(API))
        .filter(use -> !module(use.getTargetClass()).equals(module(type)));
  }

  private static ArchCondition<JavaClass> dependOnOtherModulesOnly(
      String how, Predicate<Dependency> allowed) {
    return new ArchCondition<>("depend on other modules only " + how) {
      @Override
      public void check(JavaClass type, ConditionEvents events) {
        usesOfOtherModules(type)
            .filter(allowed.negate())
            .forEach(use -> events.add(SimpleConditionEvent.violated(use, use.getDescription())));
      }
    };
  }

  /** Matches a call, a method reference or a field access by patterns for its class and name. */
  private static DescribedPredicate<JavaAccess<?>> member(String owner, String name) {
    return describe(
        "it is " + name + " of " + owner,
        access ->
            access.getTargetOwner().getName().matches(owner) && access.getName().matches(name));
  }
}
