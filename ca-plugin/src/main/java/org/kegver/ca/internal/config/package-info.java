/** The gate's configuration file. */
@NullMarked
package org.kegver.ca.internal.config;

import org.jspecify.annotations.NullMarked;
