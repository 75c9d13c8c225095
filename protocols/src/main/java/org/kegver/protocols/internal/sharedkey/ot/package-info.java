/** Oblivious transfer between two parties: 128 on a curve, extended to any number by AES. */
@NullMarked
package org.kegver.protocols.internal.sharedkey.ot;

import org.jspecify.annotations.NullMarked;
