package dev.sluice.dashboard;

import dev.sluice.dashboard.view.BatchDetail;
import dev.sluice.dashboard.view.BatchRow;
import dev.sluice.dashboard.view.BulkForm;
import dev.sluice.dashboard.view.Chart;
import dev.sluice.dashboard.view.EditForm;
import dev.sluice.dashboard.view.Excerpt;
import dev.sluice.dashboard.view.Filters;
import dev.sluice.dashboard.view.JobDetail;
import dev.sluice.dashboard.view.JobForm;
import dev.sluice.dashboard.view.JobList;
import dev.sluice.dashboard.view.LaneLoad;
import dev.sluice.dashboard.view.LimitsForm;
import dev.sluice.dashboard.view.Overview;
import dev.sluice.dashboard.view.Pager;
import dev.sluice.dashboard.view.QueueDetail;
import dev.sluice.dashboard.view.QueueList;
import dev.sluice.dashboard.view.RetryList;
import dev.sluice.dashboard.view.ScheduleRow;
import dev.sluice.dashboard.view.SignalForm;
import dev.sluice.dashboard.view.TypeDetail;
import dev.sluice.dashboard.view.TypeList;
import dev.sluice.dashboard.view.Viewer;
import dev.sluice.dashboard.view.WorkerList;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The files in {@code templates/}. The build checks each against its parameters. */
@CheckedTemplate
final class Templates {
    private Templates() {}

    static native TemplateInstance overview(
            Overview page, Chart chart, List<LaneLoad> lanes, JobForm form, boolean needsToken, Viewer viewer);

    static native TemplateInstance queues(QueueList page, Viewer viewer);

    static native TemplateInstance queue(QueueDetail queue, Viewer viewer);

    static native TemplateInstance retrying(RetryList page);

    static native TemplateInstance limits(LimitsForm form, Viewer viewer);

    static native TemplateInstance jobs(JobList page, Viewer viewer);

    static native TemplateInstance found(String text, List<Filters> matches);

    static native TemplateInstance job(JobDetail job, @Nullable String duplicate, Viewer viewer);

    static native TemplateInstance edit(EditForm form);

    static native TemplateInstance submit(JobForm form);

    static native TemplateInstance signal(SignalForm form);

    static native TemplateInstance batches(List<BatchRow> batches, Pager pager, Viewer viewer);

    static native TemplateInstance batch(BatchDetail batch, Viewer viewer);

    static native TemplateInstance bulk(BulkForm form);

    static native TemplateInstance workers(WorkerList page);

    static native TemplateInstance schedules(List<ScheduleRow> schedules, Pager pager, Viewer viewer);

    static native TemplateInstance schedule(ScheduleRow schedule, @Nullable Excerpt work, Pager pager, Viewer viewer);

    static native TemplateInstance types(TypeList page);

    static native TemplateInstance type(TypeDetail page);

    static native TemplateInstance refused(String heading, String message, boolean passing, Viewer viewer);

    static native TemplateInstance message(String kind, String message);
}
