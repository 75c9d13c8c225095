/**
 * RSA key generation by two parties, of whom one may cheat. See
 * docs/internals/shared-key-protocols.md.
 */
@NullMarked
package org.kegver.protocols.internal.sharedkey.twoparty;

import org.jspecify.annotations.NullMarked;
