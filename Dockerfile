FROM python:3.12-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends g++ && rm -rf /var/lib/apt/lists/*
RUN python -m venv /opt/press
WORKDIR /source
COPY pyproject.toml requirements.lock README.md ./
COPY pipeline pipeline
COPY workers workers
COPY migrations migrations
RUN /opt/press/bin/pip install --no-cache-dir --constraint requirements.lock ".[all]"

FROM python:3.12-slim
RUN useradd --create-home --uid 1000 press
COPY --from=build /opt/press /opt/press
ENV PATH=/opt/press/bin:$PATH
USER press
WORKDIR /home/press
# A volume that is mounted on one of these then belongs to the user.
RUN mkdir books shared
CMD ["sudoku-press", "worker"]
