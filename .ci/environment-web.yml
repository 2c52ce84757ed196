# The Python of the example applications. Django 6 needs a newer one than the oldest that the client runs on.
channels: [conda-forge]
dependencies:
  - python=3.12
  - django=6
  - fastapi-core
  - httpx
  - pip
  - psycopg
  - pydantic=2
  - pytest
  - sentry-sdk
  - setuptools
  - uvicorn
  - uwsgi
