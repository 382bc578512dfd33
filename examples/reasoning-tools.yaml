# The same settings as reasoning-tools.toml.
providers:
  default: lab
  fallbacks: [groq]
  lab:
    base_url: http://localhost:8000/v1
    max_concurrent: 16
algorithms:
  graph_of_thoughts:
    max_nodes: 40
budget:
  max_calls: 100
  timeout: 10m
checks:
  json: python3 -m json.tool
