/** The options for a service and its credentials, and the client's adapter to the shell. */
@NullMarked
package org.kegver.cli.internal.remote;

import org.jspecify.annotations.NullMarked;
