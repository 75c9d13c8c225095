/** The entry point of the kegver command. */
@NullMarked
package org.kegver.cli;

import org.jspecify.annotations.NullMarked;
