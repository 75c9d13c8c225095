package org.kegver.web.internal.evidence;

import java.util.List;
import org.kegver.sibling.pkix.Certificate;
import org.kegver.web.internal.data.DataFolder;
import org.kegver.web.internal.issuer.CaSettings;
import org.springframework.stereotype.Component;

/** The CAs whose certificates may be handed back, if the operator has named any. */
@Component
final class OutsideCas {
  private final List<Certificate> cas;

  OutsideCas(CaSettings settings, DataFolder folder) {
    cas =
        settings.outsideCas().stream()
            .flatMap(file -> folder.read(file, Certificate::readAll).stream())
            .toList();
  }

  boolean admits(Certificate certificate) {
    return cas.isEmpty() || certificate.isIssuedByOneOf(cas);
  }
}
