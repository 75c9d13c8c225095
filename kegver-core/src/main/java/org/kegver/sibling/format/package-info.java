/** DER, PEM, and the one tolerant reader of users' files. */
@NullMarked
package org.kegver.sibling.format;

import org.jspecify.annotations.NullMarked;
