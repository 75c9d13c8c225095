/** The commands that make enrollment codes, and that get, renew and revoke certificates. */
@NullMarked
package org.kegver.cli.internal.enroll;

import org.jspecify.annotations.NullMarked;
