FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/jide && /opt/jide/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim-bookworm
RUN useradd --create-home --uid 1000 jide && install -d -o jide -m 700 /data /cache
COPY --from=build /opt/jide /opt/jide
ENV PATH=/opt/jide/bin:$PATH JIDE_HOME=/data JIDE_CACHE=/cache HF_HOME=/cache/huggingface PYTHONUNBUFFERED=1
USER jide
VOLUME /data /cache
EXPOSE 8000
ENTRYPOINT ["jide"]
CMD ["up", "--host", "0.0.0.0"]
