package org.cesecore.certificates.ca;

import java.io.Serializable;
import org.cesecore.certificates.certificate.request.RequestMessage;
import org.cesecore.certificates.endentity.EndEntityInformation;
import org.jspecify.annotations.Nullable;

/** The hook that EJBCA's pages call a request processor. */
public interface ExtendedUserDataHandler extends Serializable {
  RequestMessage processRequestMessage(RequestMessage request, @Nullable String profile);

  EndEntityInformation processEndEntityInformation(
      EndEntityInformation user, @Nullable String profile);

  String getReadableName();
}
