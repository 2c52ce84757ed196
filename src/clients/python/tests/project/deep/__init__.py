from django.tasks import task


@task
def _task_that_nothing_imports_and_whose_path_is_too_long_for_a_type():
    return "found"
