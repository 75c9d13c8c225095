/** The commands that make enrollment codes, get a certificate with one, and keep it fresh. */
@NullMarked
package org.kegver.cli.internal.enroll;

import org.jspecify.annotations.NullMarked;
