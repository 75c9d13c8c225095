/** The entry point of {@code kegver serve}. */
@NullMarked
package org.kegver.web;

import org.jspecify.annotations.NullMarked;
