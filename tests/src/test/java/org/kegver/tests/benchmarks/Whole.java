package org.kegver.tests.benchmarks;

import java.io.IOException;
import org.kegver.KeyType;
import org.kegver.Parameters;
import org.kegver.Prover;
import org.kegver.Report;
import org.kegver.Verifier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Proving and verifying through the public API, from a request's PEM to its report. */
@State(Scope.Benchmark)
public class Whole {
  /** Enough for every base to have its wide tables. */
  private static final int WARM_VERIFICATIONS = 130;

  @Param("rsa-2048")
  public String type;

  private Prover prover;
  private Verifier verifier;
  private Verifier withTrapdoor;
  private byte[] request;

  @Setup
  public void setUp() throws IOException {
    Parameters parameters = Workload.parameters();
    prover = Workload.prover(parameters, KeyType.of(type));
    verifier = Verifier.of(parameters);
    withTrapdoor = Verifier.of(parameters.withTrapdoor(Workload.file("trapdoor")));
    request = Workload.file(type);
    for (int i = 0; i < WARM_VERIFICATIONS; i++) {
      verify();
    }
  }

  @Benchmark
  public Report verify() {
    return requireOk(verifier.verify(request));
  }

  @Benchmark
  public Report verifyWithTrapdoor() {
    return requireOk(withTrapdoor.verify(request));
  }

  /** This includes the prover's own verification. */
  @Benchmark
  public Prover.Result prove() {
    return prover.proveOffline();
  }

  /** A rejection is quicker, and must not pass for a result. */
  private static Report requireOk(Report report) {
    if (!report.isOk()) {
      throw new IllegalStateException(report.toString());
    }
    return report;
  }
}
