/** The routes under /api/v1, EST, the health check, and what all routes share. */
@NullMarked
package org.kegver.web.internal.api;

import org.jspecify.annotations.NullMarked;
