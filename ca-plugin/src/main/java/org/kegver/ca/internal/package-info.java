/** The rules of the gate, with no files and no records. */
@NullMarked
package org.kegver.ca.internal;

import org.jspecify.annotations.NullMarked;
