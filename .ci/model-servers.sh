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

# The file that Ollama has made serves both. It does not name the model's pre-tokenizer.
gguf=$("${ollama[@]}" show smallest --modelfile | awk '$1 == "FROM" { print $2 }')
llama_address=$(free_address)
"$servers/llama-server/bin/llama-server" --model "$gguf" --override-kv tokenizer.ggml.pre=str:smollm \
    --host 127.0.0.1 --port "${llama_address#*:}" --ctx-size 4096 --threads 1 --offline >"$servers/llama-server.log" 2>&1 &
await_url "http://$llama_address/health"

export RTK_TEST_OLLAMA_URL="http://$ollama_address"
export RTK_TEST_LLAMA_URL="http://$llama_address"
export RTK_TEST_GGUF="$gguf"
