/** The gate's configuration file, and the files that it names. */
@NullMarked
package org.kegver.ca.sibling.config;

import org.jspecify.annotations.NullMarked;
