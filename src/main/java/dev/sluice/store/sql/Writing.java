package dev.sluice.store.sql;

import dev.sluice.store.News;
import java.time.Instant;

/** What each database does in its own way for one {@link Transaction}, whose methods these are. */
interface Writing {

    Instant now();

    boolean holds(String name);

    void expectSeqs(int count);

    long nextSeq();

    void announce(News news);
}
