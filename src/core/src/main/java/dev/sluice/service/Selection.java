package dev.sluice.service;

import dev.sluice.job.Refusal;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The very jobs that were counted for someone to confirm. No filter can stand for them, since a job of any age may come
 * to match it. They travel in the form as text, so that any replica can act on them.
 */
public final class Selection {
    /** So many, as text, fit in one field of a form. */
    private static final int MOST_JOBS = 1_000_000;

    private static final int MOST_CHARS = 3_000_000;
    private static final Pattern DOT = Pattern.compile("\\.");

    /** Sequence numbers, rising. */
    private final long[] seqs;

    private Selection(long[] seqs) {
        this.seqs = seqs;
    }

    /** Takes the numbers in any order, and each once. */
    public static Selection of(LongStream seqs) {
        return new Selection(seqs.sorted().distinct().toArray());
    }

    public static Selection parse(String text) {
        try {
            long[] seqs = DOT.splitAsStream(text)
                    .mapToLong(gap -> Long.parseUnsignedLong(gap, Character.MAX_RADIX))
                    .toArray();
            for (int i = 1; i < seqs.length; i++) {
                seqs[i] += seqs[i - 1];
            }
            return of(Arrays.stream(seqs));
        } catch (NumberFormatException damaged) {
            throw Refusal.invalid("the form does not say which jobs were counted; load the page again");
        }
    }

    /** Refuses a count that has grown past what a form can carry. */
    public static void checkFits(long jobs) {
        if (jobs > MOST_JOBS) {
            throw tooMany();
        }
    }

    /** The gaps between the numbers, which are short. */
    public String text() {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < seqs.length; i++) {
            text.append(i == 0 ? "" : ".")
                    .append(Long.toString(seqs[i] - (i == 0 ? 0 : seqs[i - 1]), Character.MAX_RADIX));
        }
        if (text.length() > MOST_CHARS) {
            throw tooMany();
        }
        return text.toString();
    }

    public int size() {
        return seqs.length;
    }

    Iterable<List<Long>> slices(int length, boolean oldestFirst) {
        return () -> IntStream.iterate(0, from -> from < seqs.length, from -> from + length)
                .mapToObj(from -> IntStream.range(from, Math.min(seqs.length, from + length))
                        .mapToObj(i -> seqs[oldestFirst ? i : seqs.length - 1 - i])
                        .toList())
                .iterator();
    }

    private static Refusal tooMany() {
        return Refusal.tooLarge("too many jobs match to confirm at once; narrow the filters, or use the API");
    }
}
