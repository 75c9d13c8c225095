/** Writes and audits the pack of a period, whose format is in docs/reference/audit-pack.md. */
@NullMarked
package org.kegver.evidence.sibling.pack;

import org.jspecify.annotations.NullMarked;
