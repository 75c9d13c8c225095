/** The shares, seeds, tickets and proofs of docs/protocol.md that only this module uses. */
@NullMarked
package org.kegver.internal.proof;

import org.jspecify.annotations.NullMarked;
