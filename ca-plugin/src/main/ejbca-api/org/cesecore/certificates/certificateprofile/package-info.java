/** Signatures of EJBCA's, only to compile against. They are in no jar of ours. */
@NullMarked
package org.cesecore.certificates.certificateprofile;

import org.jspecify.annotations.NullMarked;
