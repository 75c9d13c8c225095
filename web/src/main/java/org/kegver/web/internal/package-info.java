/** What every part of the service shares. */
@NullMarked
package org.kegver.web.internal;

import org.jspecify.annotations.NullMarked;
