# The programs that CI takes from conda-forge. .ci/run installs them, and puts them first on the PATH.
channels: [conda-forge]
dependencies:
  - python=3.11
  # To check and pack the Python client
  - mypy=2.3
  - pip
  - pydantic=2
  - ruff=0.16
  - setuptools
  # To call the SQS dialect as its users do
  - boto3
  - celery=5
  - pycurl
