/** The routes under /api/v1. */
@NullMarked
package org.kegver.web.internal.api;

import org.jspecify.annotations.NullMarked;
