FROM python:3.12.11-slim-bookworm AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY . .
RUN UV_PROJECT_ENVIRONMENT=/opt/remit uv sync --frozen --no-dev --no-editable --extra oidc

FROM python:3.12.11-slim-bookworm
# A new volume takes its owner from the folder that it covers.
RUN useradd --uid 10001 --create-home remit && install -d -o remit -m 700 /keys /project/.remit
COPY --from=build /opt/remit /opt/remit
ENV PATH=/opt/remit/bin:$PATH PYTHONUNBUFFERED=1 REMIT_SIGNING_KEY_FILE=/keys/signing.key
USER 10001
WORKDIR /project
ENTRYPOINT ["remit"]
CMD ["worker"]
