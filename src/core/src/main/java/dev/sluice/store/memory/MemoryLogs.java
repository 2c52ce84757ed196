package dev.sluice.store.memory;

import dev.sluice.store.LogTable;
import java.util.Collection;
import java.util.List;

final class MemoryLogs extends MemoryTable<LogTable.Id, LogTable.Chunk> implements LogTable {
    /** What the heap spends on a chunk's records and index entry. */
    private static final int CHUNK_BYTES = 300;

    private final Index<Chunk> byLine = add(Index.of(
            chunk -> true, chunk -> List.of(chunk.id().job(), chunk.id().lastLine())));

    MemoryLogs(Journal journal) {
        super(journal, chunk -> CHUNK_BYTES + chunk.lines().bytes().length);
    }

    @Override
    public List<Chunk> after(long job, long line) {
        return byLine.stream(job).filter(chunk -> chunk.id().lastLine() > line).toList();
    }

    @Override
    public void trim(List<Outgrown> old) {
        old.forEach(each -> byLine.stream(each.job())
                .takeWhile(chunk -> chunk.id().lastLine() <= each.line() || chunk.endByte() <= each.endByte())
                .toList()
                .forEach(chunk -> set(chunk.id(), null)));
    }

    @Override
    public void deleteFor(Collection<Long> jobs) {
        jobs.forEach(job -> byLine.stream(job).toList().forEach(chunk -> set(chunk.id(), null)));
    }
}
