/** The webhook by which step-ca asks whether it may issue. */
@NullMarked
package org.kegver.web.internal.stepca;

import org.jspecify.annotations.NullMarked;
