# The gateway and one Triton on a GPU. docs/deployment.md says what goes into secrets/.
name: woundgauge

x-confined: &confined
  user: "10001"
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  read_only: true
  tmpfs: [/tmp]

x-woundgauge: &woundgauge
  <<: *confined
  image: woundgauge:0.1.0
  pull_policy: never

services:
  models:
    <<: *woundgauge
    command: [triton, repository, /models, --target, gpu]
    volumes: ["models:/models"]
    network_mode: none
    healthcheck: { disable: true }

  triton:
    <<: *confined
    image: nvcr.io/nvidia/tritonserver:26.01-py3
    command: [tritonserver, --model-repository=/models, --disable-auto-complete-config]
    environment: { HOME: /tmp }
    volumes: ["models:/models:ro"]
    networks: [inference]
    shm_size: 1gb
    mem_limit: 12gb
    restart: unless-stopped
    depends_on:
      models: { condition: service_completed_successfully }
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8000/v2/health/ready"]
      interval: 5s
      start_period: 30m # TensorRT builds its engines first
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

  gateway:
    <<: *woundgauge
    environment:
      WOUNDGAUGE_TLS_CERT: /secrets/tls.crt
      WOUNDGAUGE_TLS_KEY: /secrets/tls.key
      WOUNDGAUGE_KEYS: /secrets/keys
      WOUNDGAUGE_TRITON: triton:8001
      WOUNDGAUGE_TRITON_PLAINTEXT: "true" # only these two are on the inference network
    volumes: ["./secrets:/secrets:ro"]
    ports: ["50051:50051", "127.0.0.1:9464:9464"]
    networks: [default, inference]
    mem_limit: 6gb
    restart: unless-stopped
    stop_grace_period: 40s
    depends_on:
      triton: { condition: service_healthy }

networks:
  inference: { internal: true }

volumes:
  models: {}
