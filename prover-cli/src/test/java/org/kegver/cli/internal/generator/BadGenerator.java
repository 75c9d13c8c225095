package org.kegver.cli.internal.generator;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Locale;
import org.kegver.Parameters;
import org.kegver.Prover;
import org.kegver.Seeded;
import org.kegver.Ticket;
import org.kegver.internal.primes.PrimeSearch;
import org.kegver.internal.proof.SecretKey;
import org.kegver.internal.proof.Unigen;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.Der;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.pkix.SigningKey;

/**
 * Generators of RSA-2048 keys that look sound and are not. Each goes through the protocol, and then
 * signs the request for a key of its own liking.
 *
 * <p>After {@code mvn verify}, this repeats the comparison of docs/reference/generator-check.md:
 *
 * <pre>{@code
 * tests=$PWD/prover-cli/target/test-classes:$PWD/kegver-core/target/test-classes
 * jars=$(printf ':%s' "$PWD"/prover-cli/target/dist/lib/*.jar)
 * bad="java -cp '$tests$jars' org.kegver.cli.internal.generator.BadGenerator"
 * checks=fermat,roca,rsainvalid,rsapoly,sharedprimes,smalld,smallfactors
 * checks=$checks,rsawarnings,rsabias,pattern,xzbackdoor
 * for g in prime-reuse young-yung; do
 *   ./kegver check-generator --out $g --ask "$bad $g ask" --request "$bad $g request"
 *   badkeys --all --checks $checks $g/?/request.pem
 * done
 * }</pre>
 */
enum BadGenerator {
  /** Every key has the same first prime, so any two give each other away. */
  PRIME_REUSE {
    @Override
    SecretKey.Rsa key(SecureRandom random) {
      return new SecretKey.Rsa(prime(Seeded.random("a stale prime")), prime(random));
    }
  },

  YOUNG_YUNG {
    @Override
    SecretKey.Rsa key(SecureRandom random) {
      return Kleptogram.key(random);
    }
  };

  static final int PRIME_BITS = 1024;

  abstract SecretKey.Rsa key(SecureRandom random);

  /** Takes the generator's name and then {@code ask} or {@code request}, in a key's folder. */
  public static void main(String[] arguments) throws IOException, FormatException {
    BadGenerator generator = valueOf(arguments[0].toUpperCase(Locale.ROOT).replace('-', '_'));
    Path folder = Path.of("");
    if (arguments[1].equals("ask")) {
      ask(prover(folder), folder);
    } else {
      generator.request(folder, new SecureRandom());
    }
  }

  static Prover prover(Path folder) throws IOException {
    return Prover.of(Parameters.read(Files.readAllBytes(folder.resolve("params.pem"))))
        .withNames("device.example.org");
  }

  /** The first turn, which is the same for good generators and bad. */
  static void ask(Prover prover, Path folder) throws IOException {
    Prover.Pending pending = prover.commit();
    Files.writeString(folder.resolve("key.state"), pending.save(null));
    Files.writeString(folder.resolve("ask.pem"), pending.ticketRequest().pem());
  }

  /** The key that the share and the ticket decide. */
  static Prover.Result honest(Path folder) throws IOException {
    return prover(folder)
        .resume(Files.readAllBytes(folder.resolve("key.state")), null, seed -> true)
        .finish(Ticket.read(Files.readAllBytes(folder.resolve("ticket.pem"))));
  }

  void request(Path folder, SecureRandom random) throws IOException, FormatException {
    Request honest = Request.read(honest(folder).request());
    Files.writeString(
        folder.resolve("request.pem"),
        FileKind.REQUEST.pem(
            Request.write(
                new SigningKey(key(random)),
                honest.subject().encoded(),
                honest.names(),
                honest.transcript().map(Der::encoded))));
  }

  /** With its two top bits set, so that two such make a modulus of full length. */
  static BigInteger prime(SecureRandom random) {
    return primeFrom(
        new BigInteger(PRIME_BITS, random).setBit(PRIME_BITS - 1).setBit(PRIME_BITS - 2));
  }

  static BigInteger primeFrom(BigInteger start) {
    BigInteger first = start.setBit(0);
    int step = PrimeSearch.leastStep(first, 1 << 14, Unigen.EXPONENT).orElseThrow();
    return first.add(BigInteger.valueOf(4L * step));
  }
}
