/** The command that revokes certificates. */
@NullMarked
package org.kegver.cli.internal.revoke;

import org.jspecify.annotations.NullMarked;
