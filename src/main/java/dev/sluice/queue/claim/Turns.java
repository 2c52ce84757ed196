package dev.sluice.queue.claim;

import dev.sluice.job.Job;
import dev.sluice.job.JobSpec;
import dev.sluice.queue.ledger.KeyLoads;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Deals the starts of one queue and lane round its keys, like cards, going on from where the last deal stopped. */
final class Turns {
    private static final int FIRST_PAGE = 8;

    /** The next deal begins at this key or the first after it. */
    private String from = JobSpec.KEYLESS;

    /** Offers up to {@code wanted} jobs to {@code start}, which starts one or ends the deal. Says how many started. */
    int deal(Deck deck, KeyRoom room, int wanted, Predicate<Job> start) {
        List<String> keys = keysWithRoom(deck, room, wanted);
        int left = wanted;
        while (left > 0 && !keys.isEmpty()) {
            // Every key is asked, even for the last few starts: any of them may be the one that has jobs left.
            int share = Math.max(1, left / keys.size());
            Map<String, List<Job>> heads = heads(deck, keys, room, share);
            List<String> wantMore = new ArrayList<>();
            for (String key : keys) {
                List<Job> hand = heads.getOrDefault(key, List.of());
                for (Job job : hand) {
                    if (left == 0 || !start.test(job)) {
                        return wanted - left;
                    }
                    left--;
                    from = after(key);
                }
                if (hand.size() == share && room.of(key) > 0) {
                    wantMore.add(key);
                }
            }
            keys = wantMore;
        }
        return wanted - left;
    }

    /** Once round from {@link #from}, or until there are enough. Only a key at its limit is passed over. */
    private List<String> keysWithRoom(Deck deck, KeyRoom room, int wanted) {
        Set<String> seen = new HashSet<>();
        List<String> keys = new ArrayList<>();
        for (String begin : from.isEmpty() ? List.of(from) : List.of(from, JobSpec.KEYLESS)) {
            String next = begin;
            for (int pageSize = Math.max(wanted, FIRST_PAGE); ; pageSize *= 2) {
                List<String> page = deck.turns(next, pageSize);
                page.forEach(room::expect);
                for (String key : page) {
                    if (!seen.add(key) || (room.of(key) > 0 && keys.add(key) && keys.size() == wanted)) {
                        return keys;
                    }
                }
                if (page.size() < pageSize) {
                    break;
                }
                next = after(page.get(pageSize - 1));
            }
        }
        return keys;
    }

    /** Each key's share, or as much of it as the key has room for. Keys that may take as many are asked for together. */
    private static Map<String, List<Job>> heads(Deck deck, List<String> keys, KeyRoom room, int share) {
        Map<Integer, List<String>> byShare = new HashMap<>();
        keys.forEach(key -> byShare.computeIfAbsent(Math.min(share, room.of(key)), absent -> new ArrayList<>())
                .add(key));
        Map<String, List<Job>> heads = new HashMap<>();
        byShare.forEach((each, group) -> deck.draw(group, each)
                .forEach(job -> heads.computeIfAbsent(job.spec().turn(), absent -> new ArrayList<>())
                        .add(job)));
        return heads;
    }

    /** No key holds a control character, so this sorts after the key and before every later one. */
    private static String after(String key) {
        return key + '\u0001';
    }

    /** How many more jobs each key may run. */
    record KeyRoom(KeyLoads loads, int keyConcurrency) {
        void expect(String key) {
            loads.expect(key);
        }

        int of(String key) {
            return key.equals(JobSpec.KEYLESS)
                    ? Integer.MAX_VALUE
                    : keyConcurrency - loads.of(key).running();
        }
    }
}
