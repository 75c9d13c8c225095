/**
 * The ledger's hash chain and checkpoints, for the service that writes them and the command that
 * checks them.
 */
@NullMarked
package org.kegver.evidence.internal.ledger;

import org.jspecify.annotations.NullMarked;
