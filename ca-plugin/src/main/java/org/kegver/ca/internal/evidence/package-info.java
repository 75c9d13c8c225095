/** Writing evidence down, and checking certificates against it later. */
@NullMarked
package org.kegver.ca.internal.evidence;

import org.jspecify.annotations.NullMarked;
