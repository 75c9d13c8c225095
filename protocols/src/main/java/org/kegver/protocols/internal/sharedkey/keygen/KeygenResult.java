package org.kegver.protocols.internal.sharedkey.keygen;

/**
 * What a protocol ends with.
 *
 * @param candidates how many it took, the successful one included
 */
public record KeygenResult<T>(T result, int candidates) {}
