/** The CA's commands, which make parameters and tickets. */
@NullMarked
package org.kegver.cli.internal.ca;

import org.jspecify.annotations.NullMarked;
