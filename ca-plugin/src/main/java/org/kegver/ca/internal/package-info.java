/** The parent of the gate's private packages, for key checks and for records. */
@NullMarked
package org.kegver.ca.internal;

import org.jspecify.annotations.NullMarked;
