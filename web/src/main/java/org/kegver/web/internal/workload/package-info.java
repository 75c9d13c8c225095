/** Workloads, which enroll with a JWT in place of a code. */
@NullMarked
package org.kegver.web.internal.workload;

import org.jspecify.annotations.NullMarked;
