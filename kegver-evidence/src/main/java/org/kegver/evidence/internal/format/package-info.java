/** Bounded and strict readers of JSON, lines and zip files. */
@NullMarked
package org.kegver.evidence.internal.format;

import org.jspecify.annotations.NullMarked;
