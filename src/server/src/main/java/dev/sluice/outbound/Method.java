package dev.sluice.outbound;

/** The methods that a job may send. */
public enum Method {
    POST,
    GET,
    PUT,
    PATCH,
    DELETE,
    HEAD,
    OPTIONS
}
