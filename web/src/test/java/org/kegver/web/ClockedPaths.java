package org.kegver.web;

import java.security.GeneralSecurityException;
import java.security.InvalidAlgorithmParameterException;
import java.security.Provider;
import java.security.Security;
import java.security.cert.CertPath;
import java.security.cert.CertPathBuilder;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathBuilderResult;
import java.security.cert.CertPathBuilderSpi;
import java.security.cert.CertPathParameters;
import java.security.cert.CertPathValidator;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertPathValidatorResult;
import java.security.cert.CertPathValidatorSpi;
import java.security.cert.PKIXParameters;
import java.time.Clock;
import java.util.Date;

/** While it is open, TLS in this process validates certificates at a test's time, on both sides. */
final class ClockedPaths extends Provider implements AutoCloseable {
  private static final long serialVersionUID = 1L;

  private final transient Clock clock;

  ClockedPaths(Clock clock) throws GeneralSecurityException {
    super("ClockedPaths", "1", "PKIX on a moved clock");
    this.clock = clock;
    CertPathValidator validator = CertPathValidator.getInstance("PKIX");
    CertPathBuilder builder = CertPathBuilder.getInstance("PKIX");
    offer(
        "CertPathValidator",
        new CertPathValidatorSpi() {
          @Override
          public CertPathValidatorResult engineValidate(CertPath path, CertPathParameters rules)
              throws CertPathValidatorException, InvalidAlgorithmParameterException {
            return validator.validate(path, dated(rules));
          }
        });
    offer(
        "CertPathBuilder",
        new CertPathBuilderSpi() {
          @Override
          public CertPathBuilderResult engineBuild(CertPathParameters rules)
              throws CertPathBuilderException, InvalidAlgorithmParameterException {
            return builder.build(dated(rules));
          }
        });
    Security.insertProviderAt(this, 1);
  }

  @Override
  public void close() {
    Security.removeProvider(getName());
  }

  private void offer(String type, Object engine) {
    putService(
        new Service(this, type, "PKIX", engine.getClass().getName(), null, null) {
          @Override
          public Object newInstance(Object unused) {
            return engine;
          }
        });
  }

  private PKIXParameters dated(CertPathParameters rules) {
    PKIXParameters copy = (PKIXParameters) rules.clone();
    copy.setDate(Date.from(clock.instant()));
    return copy;
  }
}
