package org.kegver.sibling.proof;

/** A proof does not hold. The message says which part, and holds only public facts. */
public final class ProofException extends Exception {
  private static final long serialVersionUID = 1L;

  private ProofException(String message) {
    super(message);
  }

  public static void require(boolean holds, String otherwise) throws ProofException {
    if (!holds) {
      throw new ProofException(otherwise);
    }
  }
}
