package dev.sluice.consumer;

/**
 * The sizes of the three lanes. Whoever makes the core provides it too.
 *
 * @param producers how many lambdas may wait for room
 */
public record ConsumerLimits(int waiting, int compute, int dedicated, int producers) {}
