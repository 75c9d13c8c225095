/** What the gate keeps of each decision: a line of the audit log, and the request. */
@NullMarked
package org.kegver.ca.internal.records;

import org.jspecify.annotations.NullMarked;
