/** The ledger's rows, hash chain and checkpoints, and the checks of them. */
@NullMarked
package org.kegver.evidence.sibling.ledger;

import org.jspecify.annotations.NullMarked;
