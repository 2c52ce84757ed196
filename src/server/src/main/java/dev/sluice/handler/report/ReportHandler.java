package dev.sluice.handler.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.job.JobContext;
import dev.sluice.job.JobFailure;
import dev.sluice.job.JobHandler;
import dev.sluice.job.Lane;
import dev.sluice.job.Limits;
import dev.sluice.job.Masks;
import dev.sluice.job.QueueCheck;
import dev.sluice.job.Refusal;
import dev.sluice.job.json.RawJson;
import dev.sluice.outbound.Downloads;
import dev.sluice.quarkus.Descriptors;
import dev.sluice.settings.SluiceSettings;
import io.smallrye.mutiny.Uni;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Groups and aggregates CSV that is uploaded, inline or at URLs. */
@ApplicationScoped
class ReportHandler implements JobHandler<ReportInput, RawJson> {
    private final Downloads downloads;
    private final Scratch scratch;
    private final int mostFiles;

    ReportHandler(Downloads downloads, SluiceSettings settings, Descriptors descriptors) {
        this.mostFiles = descriptors.forOneJob();
        this.downloads = downloads;
        this.scratch = new Scratch(settings.dataDir());
    }

    @Override
    public String type() {
        return "report";
    }

    @Override
    public Lane lane() {
        return Lane.COMPUTE;
    }

    @Override
    public void check(ReportInput input) {
        if ((input.csv() == null) == (input.urls() == null)) {
            throw Refusal.invalid("input needs either csv or urls, and not both");
        }
        checkOptions(input);
    }

    @Override
    public QueueCheck checkInQueue(ReportInput input) {
        return input.urls() == null ? QueueCheck.NONE : downloads.check("input.urls", urls(input));
    }

    @Override
    public void checkUpload(ReportInput input) {
        if (input.csv() != null || input.urls() != null) {
            throw Refusal.invalid("the upload is the CSV; leave out csv and urls");
        }
        checkOptions(input);
    }

    @Override
    public Uni<RawJson> run(ReportInput input, JobContext job) {
        Scan scan = scan(input);
        Report report = new Report(scan.query());
        Uni<?> merged = input.urls() == null
                ? job.compute(() -> report.merge(scan.groupsOf(held(input, job))))
                : mergeDownloads(input, scan, report, job);
        return merged.chain(() -> job.compute(report::toJson));
    }

    /** Progress counts the sources that are done. */
    private Uni<?> mergeDownloads(ReportInput input, Scan scan, Report report, JobContext job) {
        List<String> urls = urls(input);
        job.progress(0, urls.size());
        return job.forEach(
                urls,
                Math.min(parallelism(input), mostFiles),
                url -> scratch.withFile(file -> {
                            Source source = Source.of(file).watched(position -> stopIfCancelled(job));
                            return downloads
                                    .toFile(url, file, Limits.SOURCE_BYTES, job)
                                    .chain(() -> job.compute(() -> report.merge(scan.groupsOf(source))));
                        })
                        .invoke(() -> report.tellSources(done -> job.progress(done, urls.size())))
                        .onFailure(JobFailure.class)
                        .transform(failure -> failure.at(Masks.url(url))));
    }

    /** An upload or inline text. Progress counts its bytes. */
    private static Source held(ReportInput input, JobContext job) {
        byte[] upload = job.upload();
        byte[] bytes = upload != null
                ? upload
                : Objects.requireNonNullElse(input.csv(), "").getBytes(UTF_8);
        return Source.of(bytes).watched(position -> {
            stopIfCancelled(job);
            job.progress(position, bytes.length);
        });
    }

    /** The interrupt is how a source learns that another one has failed. */
    private static void stopIfCancelled(JobContext job) {
        if (job.isCancelled() || Thread.currentThread().isInterrupted()) {
            throw new CancellationException("the report was stopped");
        }
    }

    private static void checkOptions(ReportInput input) {
        scan(input);
        parallelism(input);
    }

    private static Scan scan(ReportInput input) {
        return new Scan(ReportQuery.of(input), CsvDialect.of(input));
    }

    private static int parallelism(ReportInput input) {
        return input.parallelism() == null
                ? Runtime.getRuntime().availableProcessors()
                : Refusal.within("parallelism", input.parallelism(), 1, Limits.URLS);
    }

    private static List<String> urls(ReportInput input) {
        List<@Nullable String> urls = Refusal.required("input.urls", input.urls());
        if (urls.isEmpty()) {
            throw Refusal.invalid("input.urls must hold at least one URL");
        }
        if (urls.size() > Limits.URLS) {
            throw Refusal.tooLarge("input.urls may hold at most " + Limits.URLS + " URLs, not " + urls.size());
        }
        return IntStream.range(0, urls.size())
                .mapToObj(i -> Refusal.required("input.urls[" + i + "]", urls.get(i)))
                .toList();
    }
}
