/** {@code kegver ledger}: export, verify, import and back up a service's ledger. */
@NullMarked
package org.kegver.cli.internal.ledger;

import org.jspecify.annotations.NullMarked;
