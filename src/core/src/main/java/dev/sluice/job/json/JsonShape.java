package dev.sluice.job.json;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** Marks a class that Jackson reads or writes. A native image keeps it open to reflection, with all that it holds or nests. */
@Target(ElementType.TYPE)
public @interface JsonShape {}
