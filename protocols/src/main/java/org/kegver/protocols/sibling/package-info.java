/** One entry point for each task that the command and the service do across machines. */
@NullMarked
package org.kegver.protocols.sibling;

import org.jspecify.annotations.NullMarked;
