/** The demo commands, which run the real commands in a temporary folder. */
@NullMarked
package org.kegver.cli.internal.demo;

import org.jspecify.annotations.NullMarked;
