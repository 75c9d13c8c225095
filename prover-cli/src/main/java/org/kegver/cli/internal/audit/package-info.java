/** Finding the certificates that got round the gate. */
@NullMarked
package org.kegver.cli.internal.audit;

import org.jspecify.annotations.NullMarked;
