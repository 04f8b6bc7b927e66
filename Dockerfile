FROM python:3.13-slim
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . && useradd --uid 1000 splendor && install -d -o splendor /data
USER splendor
ENV HOST=0.0.0.0 SPLENDOR_DATA_DIR=/data XDG_CACHE_HOME=/data/cache
VOLUME /data
EXPOSE 8000
CMD ["splendor-pbem", "serve"]
