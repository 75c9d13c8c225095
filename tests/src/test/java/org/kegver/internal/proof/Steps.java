package org.kegver.internal.proof;

import static java.math.BigInteger.ONE;

import java.io.IOException;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import org.kegver.internal.codec.ParametersFields;
import org.kegver.internal.codec.TranscriptFields;
import org.kegver.sibling.base.Bytes;
import org.kegver.sibling.base.FormatException;
import org.kegver.sibling.format.FileKind;
import org.kegver.sibling.format.UserFile;
import org.kegver.sibling.math.Cores;
import org.kegver.sibling.pkix.Request;
import org.kegver.sibling.proof.FramedHash;
import org.kegver.sibling.proof.FujisakiOkamoto;
import org.kegver.sibling.proof.FujisakiOkamoto.Opening;
import org.kegver.sibling.proof.HedgedRandom;
import org.kegver.sibling.proof.IntegerProof;
import org.kegver.sibling.proof.ProofException;
import org.kegver.tests.benchmarks.Workload;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The steps of an RSA proof, each on its own. It is in this package to reach them. */
@State(Scope.Benchmark)
public class Steps {
  private static final Bytes SEED = Bytes.utf8("a seed");

  /** Enough for every base to have its wide tables. */
  private static final int WARM_VERIFICATIONS = 130;

  @Param("rsa-2048")
  public String type;

  private final HedgedRandom hedge =
      new HedgedRandom(new SecureRandom(), FramedHash.label("benchmark"));
  private FujisakiOkamoto group;
  private Unigen unigen;
  private Opening opening;
  private BigInteger p;
  private BigInteger q;
  private RsaStatement statement;
  private List<BigInteger> witness;
  private RsaProof proof;
  private byte[] request;

  @Setup
  public void setUp() throws IOException, FormatException, ProofException {
    ParametersFields.Body body =
        ParametersFields.decode(UserFile.read(Workload.file("params")).one(FileKind.PARAMETERS))
            .body();
    group = body.group();
    unigen = Unigen.of(Integer.parseInt(type.substring("rsa-".length())) / 2, body.windowFactor());
    List<BigInteger> shares = List.of(hedge.below(unigen.starts()), hedge.below(unigen.starts()));
    opening = new Opening(shares, hedge.ofSize(group.blinderSize()));
    List<Unigen.Place> places = places(shares);
    p = unigen.prime(ONE, places.get(0).start(), places.get(0).step());
    q = unigen.prime(ONE, places.get(1).start(), places.get(1).step());
    statement = new RsaStatement(unigen, SEED, p.multiply(q));
    witness = statement.witness(places);
    proof = new RsaProof(commit(), proveIntegers(), proveBlum().orElseThrow());
    request = Workload.file(type);
    for (int i = 0; i < WARM_VERIFICATIONS; i++) {
      verifyIntegers();
    }
  }

  @Benchmark
  public BigInteger commit() {
    return group.commit(opening.values(), unigen.shareSizes(), opening.blinder());
  }

  @Benchmark
  public Object findPrimes() {
    return places(List.of(hedge.below(unigen.starts()), hedge.below(unigen.starts())));
  }

  @Benchmark
  public IntegerProof proveIntegers() {
    return IntegerProof.prove(group, statement, opening, witness, hedge);
  }

  @Benchmark
  public Optional<BlumProof> proveBlum() {
    return BlumProof.prove(p, q, SEED);
  }

  @Benchmark
  public Object readAndCheckSignature() throws FormatException {
    Request read = Request.read(request);
    read.signed().verify(read.key());
    return TranscriptFields.decode(read.transcript().orElseThrow().encoded());
  }

  @Benchmark
  public void verifyIntegers() throws ProofException {
    proof.verifyWindows(group, unigen, SEED, p.multiply(q), Cores.ONE);
  }

  @Benchmark
  public void verifyBlum() throws ProofException {
    proof.blum().verify(p.multiply(q), SEED);
  }

  private List<Unigen.Place> places(List<BigInteger> shares) {
    return unigen.search(shares, unigen.seedShares(SEED)).orElseThrow();
  }
}
