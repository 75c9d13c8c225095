/** DER, one codec for each of our types, and the one tolerant reader of files. */
@NullMarked
package org.kegver.internal.format;

import org.jspecify.annotations.NullMarked;
