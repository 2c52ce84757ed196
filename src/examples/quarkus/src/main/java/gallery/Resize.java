package gallery;

import dev.sluice.client.JobType;

@JobType("resize")
record Resize(long id, int width) {}
