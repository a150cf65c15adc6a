FROM python:3.11.14-slim-bookworm AS build
RUN pip install --no-cache-dir uv==0.13.15
ENV UV_PROJECT_ENVIRONMENT=/opt/remit UV_PYTHON_DOWNLOADS=never
WORKDIR /source
COPY pyproject.toml uv.lock ./
RUN uv sync --locked --no-dev --all-extras --no-install-project
COPY README.md LICENSE ./
COPY specs specs
COPY remit remit
RUN uv sync --locked --no-dev --all-extras --no-editable

FROM python:3.11.14-slim-bookworm
RUN useradd --uid 10001 --create-home remit \
    && install -d -o remit -g remit -m 700 /var/lib/remit /project/.remit /project/.remit/oauth /project/data
COPY --from=build /opt/remit /opt/remit
# The project belongs to root, so that no tool can rewrite a spec.
ARG PROJECT=specs
COPY ${PROJECT} /project
ENV PATH=/opt/remit/bin:$PATH PYTHONUNBUFFERED=1
WORKDIR /project
USER 10001
ENTRYPOINT ["remit"]
CMD ["worker"]
