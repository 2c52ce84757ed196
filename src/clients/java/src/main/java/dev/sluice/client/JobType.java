package dev.sluice.client;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Makes a class the input of a type of job, so that {@link Sluice#enqueue(Object)} and {@link Handles} need no name. */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface JobType {
    /** The type's name. It is stored with each job, so the class can be renamed and this cannot. */
    String value();

    /** The queue of its jobs, unless one is given another. */
    String queue() default "default";
}
