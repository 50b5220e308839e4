FROM python:3.11-slim-bookworm

ENV LIKEWISE_DATA=/data PYTHONUNBUFFERED=1

RUN useradd --create-home --uid 1000 likewise && install -d -o likewise -g likewise -m 700 /data

# The optional features to install.
ARG EXTRAS=video
COPY . /source
RUN pip install --no-cache-dir "/source[${EXTRAS}]"

USER likewise
WORKDIR /home/likewise
VOLUME /data
EXPOSE 8000
CMD ["likewise", "serve", "--host", "0.0.0.0"]
