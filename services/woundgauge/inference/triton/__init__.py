"""The bundle on NVIDIA Triton: its model repository, a local server, and the backend."""
