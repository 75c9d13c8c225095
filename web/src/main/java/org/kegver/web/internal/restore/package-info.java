/** Makes a restored database safe to serve, from a journal that is kept outside the database. */
@NullMarked
package org.kegver.web.internal.restore;

import org.jspecify.annotations.NullMarked;
