/** The pages of the compliance officer and the administrator, and how a browser signs in. */
@NullMarked
package org.kegver.web.internal.pages;

import org.jspecify.annotations.NullMarked;
