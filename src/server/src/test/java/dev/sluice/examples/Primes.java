package dev.sluice.examples;

import dev.sluice.job.Task;
import dev.sluice.queue.WorkQueue;
import jakarta.enterprise.context.ApplicationScoped;
import java.math.BigInteger;
import java.util.List;

@ApplicationScoped
class Primes {
    private final WorkQueue queue;

    Primes(WorkQueue queue) {
        this.queue = queue;
    }

    Task<List<BigInteger>> after(List<BigInteger> numbers) {
        return queue.enqueue(job -> job.forEach(numbers, 4, number -> job.compute(number::nextProbablePrime)));
    }
}
