/** The audit command, which lists a CA's certificates that lack good evidence. */
@NullMarked
package org.kegver.cli.internal.audit;

import org.jspecify.annotations.NullMarked;
