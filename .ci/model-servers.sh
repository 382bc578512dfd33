# Sourced by .ci/run. Serves the smallest chat model on Ollama and on llama-server until the shell exits, and exports
# their addresses for tests/real. It needs micromamba and curl, and keeps its files under $work.

servers="$work/model-servers"
model_repository=HuggingFaceTB/SmolLM2-135M-Instruct

# Each gets a prefix of its own, because they bring different builds of the same libraries.
fetch_program() {
    [[ -x $servers/$1/bin/$1 ]] || micromamba create --quiet --yes --prefix "$servers/$1" --channel conda-forge "$2"
}

free_address() {
    python3 -c 'import socket; print("%s:%d" % socket.create_server(("127.0.0.1", 0)).getsockname())'
}

await_url() {
    curl --silent --show-error --fail --output /dev/null --retry 90 --retry-delay 1 --retry-all-errors "$1" 2>/dev/null ||
        { echo "nothing answers at $1; see the logs in $servers" >&2; return 1; }
}

mkdir -p "$servers/weights"
fetch_program ollama 'ollama=0.24.0=cpu*'
fetch_program llama-server 'llama.cpp=9222=cpu*'
trap 'kill $(jobs -p) 2>/dev/null || true' EXIT

ollama_address=$(free_address)
ollama=(env HOME="$servers" OLLAMA_HOST="$ollama_address" OLLAMA_NO_CLOUD=1 "$servers/ollama/bin/ollama")
"${ollama[@]}" serve >"$servers/ollama.log" 2>&1 &
await_url "http://$ollama_address/api/version"

if ! "${ollama[@]}" show smallest >/dev/null 2>&1; then
    curl --silent --show-error --fail --location --retry 3 --remote-name-all --output-dir "$servers/weights" \
        "${HF_ENDPOINT:-https://huggingface.co}/$model_repository/resolve/main/{config.json,tokenizer.json,tokenizer_config.json,model.safetensors}"
    printf 'FROM .\nPARAMETER num_thread 1\n' >"$servers/weights/Modelfile"
    "${ollama[@]}" create smallest --quantize q8_0 --file "$servers/weights/Modelfile" >"$servers/import.log" 2>&1
fi

# The model's own template has no tools, so each program also serves it with one that has. Ollama learns from its
# template how a call is written, which here is as bare JSON, so that a test can force one by sending a schema.
cat >"$servers/Modelfile" <<'END'
FROM smallest
TEMPLATE """{{ if .Tools }}<|im_start|>system
Tools: {{ .Tools }}<|im_end|>
{{ end }}{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}{{ if .ToolCalls }}{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
END
"${ollama[@]}" create with-tools --file "$servers/Modelfile" >>"$servers/import.log" 2>&1
# It shows one call of a turn, so llama-server lets the model make only one. Otherwise it may repeat it up to its limit.
cat >"$servers/template.jinja" <<'END'
{% if tools %}<|im_start|>system
Tools: {{ tools | tojson }}<|im_end|>
{% endif %}{% for turn in messages %}<|im_start|>{{ turn.role }}
{{ turn.content or '' }}{% for call in (turn.tool_calls or [])[:1] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}
END

# The file that Ollama has made serves both. It does not name the model's pre-tokenizer.
gguf=$("${ollama[@]}" show smallest --modelfile | awk '$1 == "FROM" { print $2 }')
serve_llama() {
    "$servers/llama-server/bin/llama-server" --model "$gguf" --override-kv tokenizer.ggml.pre=str:smollm \
        --host 127.0.0.1 --port "${2#*:}" --ctx-size 4096 --threads 1 --offline "${@:3}" >"$servers/$1.log" 2>&1 &
    await_url "http://$2/health"
}
llama_address=$(free_address)
serve_llama llama-server "$llama_address"
tools_address=$(free_address)
serve_llama llama-server-tools "$tools_address" --chat-template-file "$servers/template.jinja"

export RTK_TEST_OLLAMA_URL="http://$ollama_address"
export RTK_TEST_LLAMA_URL="http://$llama_address"
export RTK_TEST_LLAMA_TOOLS_URL="http://$tools_address"
export RTK_TEST_GGUF="$gguf"
