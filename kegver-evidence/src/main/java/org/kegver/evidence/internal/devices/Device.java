package org.kegver.evidence.internal.devices;

import java.util.List;
import java.util.Optional;

/** One row of the operator's list, which gets one code. */
public record Device(
    int line,
    String label,
    String subject,
    List<String> names,
    Optional<Integer> days,
    Optional<Integer> uses) {}
