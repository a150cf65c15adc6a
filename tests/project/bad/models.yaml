models:
  "openai:qwen3": {max_tokens: 400}
  "model:openai:qwen3": {timeout: 20 minutes}
  qwen3: {temperature: 0}
  "openai:slow": {timeout: 2 days}
  "openai:hot": {temperature: warm, max_output_tokens: 0}
