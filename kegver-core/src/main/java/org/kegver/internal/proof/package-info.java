/** The commitments and proofs of docs/protocol.md, one to a file. */
@NullMarked
package org.kegver.internal.proof;

import org.jspecify.annotations.NullMarked;
