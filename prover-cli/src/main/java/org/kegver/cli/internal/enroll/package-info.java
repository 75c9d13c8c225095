/** The commands that get a certificate from the service and keep it fresh. */
@NullMarked
package org.kegver.cli.internal.enroll;

import org.jspecify.annotations.NullMarked;
