package dev.sluice.handler.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A row's {@code groupBy} cells in the file's order, each behind its length. One key is refilled for every row, and
 * copied only for a new group. Being comparable keeps a hash map quick when many keys collide.
 */
final class GroupKey implements Comparable<GroupKey> {
    private static final int MAX_CELL_CHARS = 10_000;

    private char[] chars = new char[0];
    private int length;
    private int hash;

    void clear() {
        length = 0;
        hash = 0;
    }

    /** @throws IllegalArgumentException with a message that completes a sentence about the cell */
    void append(char[] text, int start, int end) {
        if (end - start > MAX_CELL_CHARS) {
            throw new IllegalArgumentException(
                    "is longer than the " + MAX_CELL_CHARS + " characters that a groupBy value may have");
        }
        int needed = length + 1 + end - start;
        if (needed > chars.length) {
            chars = Arrays.copyOf(chars, needed * 2);
        }
        char[] into = chars;
        int at = length;
        int sum = hash * 31 + 1;
        into[at++] = (char) (end - start);
        for (int i = start; i < end; i++) {
            into[at++] = text[i];
            sum = sum * 31 + text[i];
        }
        length = needed;
        hash = sum;
    }

    GroupKey copy() {
        GroupKey copy = new GroupKey();
        copy.chars = Arrays.copyOf(chars, length);
        copy.length = length;
        copy.hash = hash;
        return copy;
    }

    List<String> cells() {
        List<String> cells = new ArrayList<>();
        for (int at = 0; at < length; at += 1 + chars[at]) {
            cells.add(new String(chars, at + 1, chars[at]));
        }
        return cells;
    }

    @Override
    public int compareTo(GroupKey other) {
        return Arrays.compare(chars, 0, length, other.chars, 0, other.length);
    }

    @Override
    public boolean equals(Object other) {
        if (!(other instanceof GroupKey key) || key.length != length) {
            return false;
        }
        // On keys as short as most are, this beats the range checks and vector set-up of Arrays.equals.
        for (int i = 0; i < length; i++) {
            if (chars[i] != key.chars[i]) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
