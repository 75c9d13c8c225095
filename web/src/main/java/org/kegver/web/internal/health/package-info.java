/** Whether the service can enroll, for load balancers and monitors. */
@NullMarked
package org.kegver.web.internal.health;

import org.jspecify.annotations.NullMarked;
