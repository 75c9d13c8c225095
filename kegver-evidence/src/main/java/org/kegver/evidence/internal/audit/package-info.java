/** Reading a CA's exports and a plugin's records, and auditing them. */
@NullMarked
package org.kegver.evidence.internal.audit;

import org.jspecify.annotations.NullMarked;
