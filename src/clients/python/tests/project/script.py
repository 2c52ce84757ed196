"""No search may import this, though it mentions a @task."""

from django.tasks import task

raise SystemExit(f"a script that uses {task} was imported")
