package org.kegver.ca.ejbca;

import org.cesecore.certificates.ca.ExtendedUserDataHandler;
import org.cesecore.certificates.certificate.certextensions.CertificateExtensionException;
import org.cesecore.certificates.certificate.request.RequestMessage;
import org.cesecore.certificates.endentity.EndEntityInformation;
import org.jspecify.annotations.Nullable;

/**
 * The request processor. It alone sees the request on REST, the web service and CMP, and hands its
 * decision to the {@link ReceiptExtension}. Other paths do not call it, so it is no gate by itself.
 */
public final class RequestProcessor implements ExtendedUserDataHandler {
  private static final long serialVersionUID = 1L;

  /** EJBCA makes a new instance for each request. */
  public RequestProcessor() {}

  @Override
  public RequestMessage processRequestMessage(RequestMessage request, @Nullable String profile) {
    try {
      HookDecisions.ofThisServer().process(request, profile);
    } catch (CertificateExtensionException refusal) {
      RequestProcessor.<RuntimeException>throwUndeclared(refusal);
    }
    return request;
  }

  @Override
  public EndEntityInformation processEndEntityInformation(
      EndEntityInformation user, @Nullable String profile) {
    return user;
  }

  @Override
  public String getReadableName() {
    return "KEGVER";
  }

  /**
   * Throws a checked exception without declaring it. EJBCA's beans pass its message to the sender.
   * For an unchecked exception, REST says only "General failure", and CMP does not answer.
   */
  @SuppressWarnings("unchecked")
  private static <E extends Exception> void throwUndeclared(Exception exception) throws E {
    throw (E) exception;
  }
}
