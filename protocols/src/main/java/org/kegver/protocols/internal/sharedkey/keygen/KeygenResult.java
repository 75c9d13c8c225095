package org.kegver.protocols.internal.sharedkey.keygen;

/**
 * The result of a key generation, with the number of candidates that were tried.
 *
 * @param candidates how many it took, the successful one included
 */
public record KeygenResult<T>(T result, int candidates) {}
